#!/usr/bin/env bash
# usage: install-packages.sh build|lint
# Installs the Debian packages that are missing for building and testing, or for linting.
set -euo pipefail

build=(ccache clang-22 cmake git libboost-context-dev libgmock-dev libgtest-dev libmlir-22-dev libzstd-dev lld-22 llvm-22-dev llvm-22-tools
  make mlir-22-tools ninja-build python3 python3-numpy)
# To test `pipewright cc` with another compiler and a debugger.
build+=(g++ gdb)
# To make the packages, and to test those and the completion scripts.
build+=(dpkg-dev file fish python3-pip python3-setuptools python3-venv python3-wheel zsh)
lint=(clang-format-22 clang-tidy-22 git mypy shellcheck)
conda=(mlir=22 llvmdev=22 llvm-tools=22 clangxx=22 lld=22 lit cmake ninja make ccache libboost-devel gtest gmock python numpy
  pip setuptools wheel gxx gdb)

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

suggest_conda() {
  fail "error: $1" "conda-forge has all that the build and the tests need:" \
    "  micromamba create -n pipewright -c conda-forge ${conda[*]}" "  micromamba activate pipewright"
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_missing() {
  command -v apt-get >/dev/null || suggest_conda "packages are installed automatically only on Debian."
  local package missing=()
  for package; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  # An unrelated source that cannot be reached must not stop us; the install fails if one that we need is out.
  as_root apt-get update -qq || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" ||
    suggest_conda "could not install ${missing[*]}."
}

# For the linters that Debian 12 lacks. The Makefile puts their folders on the PATH.
install_from_conda() {
  local name=$1 version=$2
  command -v "$name" >/dev/null && return
  command -v micromamba >/dev/null || fail "error: install $name $version, or micromamba to have it fetched from conda-forge."
  micromamba create --quiet --yes --prefix "${PIPEWRIGHT_CACHE:?}/$name" --channel conda-forge "$name=$version"
}

case ${1-} in
build) install_missing "${build[@]}" ;;
lint)
  install_missing "${lint[@]}"
  install_from_conda ruff 0.16
  install_from_conda actionlint 1.7
  ;;
*) fail "usage: $0 build|lint" ;;
esac
