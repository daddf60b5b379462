# The everyday commands. docs/development.md explains them.

# An active conda environment that has MLIR is used in place of Debian's packages.
PRESET ?= $(if $(CONDA_PREFIX),$(if $(wildcard $(CONDA_PREFIX)/bin/mlir-tblgen),conda,default),default)
# The one that has NumPy from the same source.
NUMPY_PYTHON ?= $(if $(filter default,$(PRESET)),/usr/bin/python3,python3)
PREFIX ?= /usr/local
INSTALL_PACKAGES ?= $(if $(filter default,$(PRESET)),yes,no)
SCORE = $(wildcard ../shared/tools/score.py)
export PIPEWRIGHT_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/pipewright
export PATH := $(PIPEWRIGHT_CACHE)/ruff/bin:$(PIPEWRIGHT_CACHE)/actionlint/bin:$(PATH)

sources = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))
CXX_SOURCES = $(call sources,'*.cpp' '*.h' '*.hpp')

.PHONY: build build-tests configure demo test race-check install package bench docs lint lint-tools format clean
.NOTPARALLEL:

build: configure
	cmake --build build --target pipewright ptoas pipewright_operators pipewright_python

build-tests: configure
	@test -f build/test/tools.json || cmake -DBUILD_TESTING=ON build
	cmake --build build

configure:
	@$(if $(filter yes,$(INSTALL_PACKAGES)),scripts/install-packages.sh build)
	@test -f build/build.ninja || cmake --preset $(PRESET) $(CMAKE_ARGS)

demo: build
	@echo '== Compile examples/softmax.pto. The flags and barriers in its loop are those that the compiler added.'
	build/bin/ptoas examples/softmax.pto --enable-insert-sync -o build/softmax.cpp
	@sed -n '/^  for (/,/^  }/p' build/softmax.cpp | grep -E '^ *(for |T[A-Z]+\(|set_flag|wait_flag|pipe_barrier|})' | grep -v TASSIGN
	@printf '\n== Run it on the virtual NPU and check the numbers.\n'
	$(NUMPY_PYTHON) examples/check.py examples/softmax.pto --pipewright build/bin/pipewright
	@printf '\n== Remove the flag from the load pipe to the vector pipe, and run it again.\n'
	build/bin/ptoas examples/softmax.pto --enable-insert-sync --emit-pto-ir | grep -v '<PIPE_MTE2>, <PIPE_V>' > build/racy.pto
	build/bin/pipewright run build/racy.pto --pto-level=level3 --scalars 8; test $$? = 1

test: build-tests
	@python3 scripts/run_tests.py $(TESTS)

race-check: build-tests
	cmake --preset tsan
	cmake --build build-tsan --target RuntimeTests
	build-tsan/test/unit/RuntimeTests --gtest_brief=1
	LD_PRELOAD=$$(g++ -print-file-name=liblsan.so) build/test/unit/RuntimeTests --gtest_filter='*EightThreads*'

install: build
	cmake --install build --prefix '$(PREFIX)'

package: build
	rm -rf build/packages
	cpack --config build/CPackConfig.cmake
	PIPEWRIGHT_BUILD=build $(NUMPY_PYTHON) -m pip wheel --quiet --no-build-isolation --no-deps --wheel-dir build/packages .
	@rm -r build/packages/_CPack_Packages
	@ls build/packages/*

bench: build
	python3 bench/compile_time.py build/bin/ptoas $(if $(PEER),--peer '$(PEER)')
ifeq ($(SCORE),)
	@echo 'The corpus is skipped, since there is no ../shared.'
else
	python3 $(SCORE) speed $(if $(PEER),--peer '$(PEER)')
	python3 $(SCORE) compile --only '^models/'
	python3 $(SCORE) cycles
	python3 bench/validation.py build/bin/pipewright ../shared
endif
	python3 bench/cc_time.py build/bin/pipewright
	python3 bench/operator_calls.py build/bin/pipewright
	python3 bench/hand_flags.py build/bin/pipewright
	python3 bench/board_times.py build/bin/pipewright
	$(NUMPY_PYTHON) bench/simulator.py build/bin/pipewright

docs: build-tests
	python3 scripts/op_reference.py build > build/ops.md
	mv build/ops.md docs/ops.md

lint-tools:
	@scripts/install-packages.sh lint

lint: lint-tools build-tests
	@clang-format-22 --dry-run --Werror $(CXX_SOURCES)
	ruff format --check .
	ruff check .
	mypy --cache-dir '$(PIPEWRIGHT_CACHE)/mypy' $(call sources,'*.py' ':!test')
	shellcheck .ci/run $(call sources,'*.sh')
	actionlint $(call sources,'.github/workflows/*')
	python3 scripts/update_pto_isa_pin.py --check
	python3 scripts/tidy.py --cache '$(PIPEWRIGHT_CACHE)/tidy'

format: lint-tools
	@clang-format-22 -i $(CXX_SOURCES)
	ruff check --select I --fix .
	ruff format .

clean:
	rm -rf build
