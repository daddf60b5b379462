# RUN: rm -rf %t && mkdir -p %t
# RUN: pipewright cc -shared -fno-sanitize=all %S/Inputs/fixtures/kernels.cpp -o %t/kernels.so
# RUN: pipewright cc -shared %S/Inputs/fixtures/tiling.cpp -o %t/tiling.so
# RUN: env FIXTURES=%t %python %s Executor
# RUN: env FIXTURES=%t PIPEWRIGHT_SOC=Ascend310P3 PIPEWRIGHT_CORES=8,7 %python %s Split
#
# RUN: env FIXTURES=%t GE_PROFILING_TO_STD_OUT=1 %python %s Output.test_printing | FileCheck %s --check-prefix=PRINTS
# PRINTS:      QuantBatchMatmulV3: {{[0-9.]+}} us on the host
# PRINTS-NEXT: [QuantBatchMatmulV3] first
# PRINTS-NEXT: [QuantBatchMatmulV3] last
# PRINTS-NEXT: pwOperatorRun: {{[0-9.]+}} us on the host
#
# RUN: env FIXTURES=%t not %python %s Output.test_fault 2>&1 | FileCheck %s --check-prefix=DUMP
# DUMP:      kernels.cpp:{{.*}} error:
# DUMP:      note: the kernel belongs to the operator Probe
# DUMP-NEXT:   binary:      k (RT_DEV_BINARY_MAGIC_ELF_AIVEC)
# DUMP-NEXT:   blocks:      1
# DUMP-NEXT:   tiling key:  0
# DUMP-NEXT:   tiling data: ababab
# DUMP-NEXT:   arguments:   0x{{[0-9a-f]+}} 0x{{[0-9a-f]+}} 0x0 0x0 0xababab 0x0 0x0 0x0
# DUMP-NEXT:   size record: 1 2 16 288230376151711760
# DUMP:      {{^OK}}
"""The executor, on packages that are written here file by file."""

import ctypes as c
import os
import platform
import unittest
from pathlib import Path

import harness as h
import numpy as np
from harness import ATTRIBUTE, INPUT, OUTPUT, TBE, TENSOR, Tensor, cache_counts, check, lib, write, zeros

FIXTURES = Path(os.environ["FIXTURES"])
KERNELS = (FIXTURES / "kernels.so").read_bytes()
VECTOR = "RT_DEV_BINARY_MAGIC_ELF_AIVEC"
WORKSPACE = {"num": 1, "size": [-1]}
AI_CORE, AIV, MIX_AIC = 0, 2, 4


class Packaged(h.Case):
    soc = "ascend910b"
    tiling = None

    def setUp(self):
        super().setUp()
        self.tbe = self.folder / "built-in" / TBE
        link = self.tbe / f"op_tiling/lib/linux/{platform.machine()}/tiling.so"
        link.parent.mkdir(parents=True)
        link.symlink_to(FIXTURES / "tiling.so")
        self.restart(ASCEND_OPP_PATH=self.folder)

    def host_code(self):
        """The copy that the library has loaded."""
        library = c.CDLL(str(FIXTURES / "tiling.so"), os.RTLD_NOLOAD)
        library.takeProfile.restype = c.c_char_p
        return library

    def count(self, name):
        return c.c_int.in_dll(self.host_code(), name).value

    def profile_of(self, action, level=1):
        action()
        self.host_code().setProfiling(level)
        action()
        self.host_code().setProfiling(0)
        return self.host_code().takeProfile().decode().splitlines()

    def package(self, stem, kernel, inputs=(), outputs=("int64",), **entry):
        tensors = {"inputs": [{"dtype": t} for t in inputs], "outputs": [{"dtype": t} for t in outputs]}
        entry = {**tensors, "binInfo": {"jsonFilePath": f"{self.soc}/{stem}/k.json"}, **entry}
        write(self.tbe / f"kernel/config/{self.soc}/{stem}.json", {"binList": [entry]})
        write(self.tbe / f"kernel/{self.soc}/{stem}/k.json", kernel)
        write(self.tbe / f"kernel/{self.soc}/{stem}/k.o", KERNELS)
        self.restart(ASCEND_OPP_PATH=self.folder)

    def package_sort(self, **more):
        kernel = {"kernelList": [{"kernelName": "sort_7"}], "workspace": {"num": 3}, "compileInfo": {"cores": 15}}
        attributes = [{"name": "axis", "value": None}, {"name": "descending", "value": True}]
        self.package("my_sort", kernel | more, ["float16"], ["float16", "int32"], attrs=attributes)

    def sort(self, *more):
        self.x, self.y1, self.y2 = (zeros((33, 15, 64), dtype) for dtype in ("float16", "float16", "int32"))
        nulls = [(TENSOR, None), (h.LIST, None)]
        inputs = [(INPUT, *each) for each in [(TENSOR, self.x), *nulls]]
        outputs = [(OUTPUT, *each) for each in [(TENSOR, self.y1), *nulls, (TENSOR, self.y2)]]
        return h.prepare_by_name("MySort", *inputs, *outputs, (ATTRIBUTE, h.INT64, 0), (ATTRIBUTE, h.BOOL, 1), *more)

    def assert_sort_ran(self, first_word=None):
        rows = self.y2.read()[0, :, :5]
        np.testing.assert_array_equal(rows[:, 0], np.arange(1, 16))
        # 480 + 32 fits 512 bytes, and 481 + 32 does not.
        np.testing.assert_array_equal(rows[:, [1, 3, 4]], [[33, 512, 1024]] * 15)
        if first_word is not None:
            np.testing.assert_array_equal(rows[:, 2], first_word)

    def probe(self, tiling=8, workspace=0, name="Probe", more=()):
        self.y = zeros(2, "int64")
        sizes = [(ATTRIBUTE, h.INT64, size) for size in (tiling, workspace)]
        return h.prepare_by_name(name, (OUTPUT, TENSOR, self.y), *sizes, *more)


class Executor(Packaged):
    def axpy(self, shape=(33, 15, 14, 48)):
        rng = np.random.default_rng(0)
        x1, x2 = (rng.random(each, np.float32) for each in ((33, 15, 1, 48), shape))
        tensors = [Tensor(x1), Tensor(x2), zeros(shape)]
        roles = zip((INPUT, INPUT, OUTPUT), [TENSOR] * 3, tensors, strict=True)
        h.prepare_by_name("Axpy", *roles, (ATTRIBUTE, h.FLOAT, 13.37)).run()
        np.testing.assert_array_equal(tensors[2].read(), x1 + np.float32(13.37) * x2)

    def package_axpy(self):
        attributes = [{"name": "alpha", "value": None}]
        self.package("axpy", {"kernelName": "axpy", "magic": VECTOR}, ["float"] * 2, ["float"], attrs=attributes)

    def test_axpy_runs_with_all_profiling_on(self):
        self.package_axpy()
        self.assertEqual(self.profile_of(self.axpy, level=2), [f"{AIV} 3 0", "alpha:13.37|IsStaticKernel:false"])

    def test_without_a_workspace_tiling_fails_at_the_launch_and_is_not_cached(self):
        self.package_axpy()
        self.assert_fails(561103, ["pwOperatorRun", "tiling function of Axpy has failed"], self.axpy, (5,))
        self.assertEqual(cache_counts()["entries"], 0)

    def test_with_a_workspace_tiling_fails_in_the_first_phase(self):
        self.package("probe", {"kernelName": "count_blocks", "workspace": WORKSPACE})
        self.assert_fails(561002, "has failed: a negative size", self.probe, -1)

    def test_the_launch_reuses_the_tiling_and_stores_a_record(self):
        self.package_sort()
        self.sort()
        tilings, parses = self.count("tilingCalls"), self.count("parseCalls")
        executor = self.sort()
        self.assertEqual(self.count("tilingCalls"), tilings + 1)
        self.assertEqual(executor.workspace.size, 512 + 1024 + 512)
        executor.run()
        self.assert_sort_ran()
        self.assertEqual(cache_counts(), {"hits": 0, "misses": 2, "entries": 1})
        # A hit, on other tensors.
        self.sort().run()
        self.assert_sort_ran()
        self.assertEqual(cache_counts()["hits"], 1)
        self.assertEqual((self.count("tilingCalls"), self.count("parseCalls")), (tilings + 1, parses))

    def test_a_plain_integer_is_no_output(self):
        self.package_sort()
        self.assert_fails(561000, "cannot be an output", self.sort, (OUTPUT, h.INT64, 5))

    def test_refused_compile_info_names_its_file(self):
        self.package_sort(compileInfo={})
        self.assert_fails(561002, "my_sort/k.json: compileInfo", self.sort)

    def test_outputs_and_workspaces_are_filled_first(self):
        halves, words = {"dtype": "float16", "init_value": 65504.0}, {"dtype": "int32", "init_value": 655}
        self.package_sort(parameters=[None, halves, None, words])
        self.sort().run()
        self.assert_sort_ran(first_word=655)
        np.testing.assert_array_equal(self.y1.read(), 65504)

    def test_what_is_not_cached(self):
        self.package("probe", {"kernelName": "count_blocks"})
        for tiling, entries in ((0, 0), (65536, 0), (65535, 1)):
            self.probe(tiling).run()
            self.assertEqual(cache_counts()["entries"], entries)

    def test_hf32_takes_exactly_one_uint32_of_one(self):
        self.package("probe", {"kernelName": "count_blocks"})
        one = (h.EXEC_MODE, h.UINT32, 1)
        for modes, flag in (([one], 1), ([], 0), ([one, one], 0), ([(h.EXEC_MODE, h.INT64, 1)], 0)):
            self.assertEqual(self.profile_of(lambda m=modes: self.probe(more=m).run()), [f"{AI_CORE} 1 {flag}"])

    def test_the_sync_area_leads_and_the_size_list_follows_the_tiling(self):
        kernel = {"kernelName": "after_sync", "intercoreSync": 1, "magic": VECTOR, "taskRation": "1:2"}
        self.package("probe", kernel | {"supportInfo": {"op_debug_config": "oom"}, "oriOpParaSize": 12})
        self.assertEqual(self.profile_of(lambda: self.probe().run()), [f"{MIX_AIC} {0x20001} 0"])
        area = c.c_void_p()
        check(lib.aclrtGetHardwareSyncAddr(c.byref(area)))
        self.assertEqual(self.y.read().tolist(), [area.value, 32])

    def test_the_operator_ends_its_simplified_key(self):
        self.package(
            "probe", {"kernelName": "count_blocks"}, simplifiedKeyMode=2, simplifiedKey=["Probe/d=0,p=0/diy,99"]
        )
        self.probe().run()
        self.assertEqual(self.y.read()[0], 1)

    def test_determinism_chooses_another_binary(self):
        self.package("probe", {"kernelName": "count_blocks"}, deterministic="false")
        self.probe().run()
        check(lib.aclrtCtxSetSysParamOpt(0, c.c_int64(1)))
        self.addCleanup(lib.aclrtCtxSetSysParamOpt, 0, c.c_int64(0))
        self.assert_fails(561000, "high_precision, deterministic", self.probe)

    def test_a_static_kernel_skips_tiling(self):
        self.package("probe", {"kernelName": "count_blocks"})
        static = self.folder / "static_kernel/ai_core"
        index = {"staticList": [{"simplifiedKey": "Probe/d=0,p=2/9,2,(2)/8/0", "binPath": "made/s.o"}]}
        write(static / f"config/{self.soc}/binary_info_config.json", {"Probe": index})
        write(static / "made/s.json", {"kernelName": "count_blocks", "blockDim": 6, "workspace": {"size": [32, 32]}})
        write(static / "made/s.o", KERNELS)
        self.probe(tiling=16).run()
        self.assertEqual(self.y.read()[0], 1)
        tilings, executor = self.count("tilingCalls"), self.probe(tiling=8)
        executor.run()
        self.assertEqual((self.y.read()[0], executor.workspace.size, self.count("tilingCalls")), (6, 1024, tilings))

    def test_debug_kernels_are_turned_on_by_aclnn_init(self):
        self.package("probe", {"kernelName": "count_blocks"})
        write(self.folder / f"debug_kernel/config/{self.soc}/probe.json", {"binList": []})
        write(self.folder / "init.json", {"op_debug_config": {"enable_debug_kernel": "on"}})
        check(lib.aclnnInit(bytes(self.folder / "init.json")))
        self.assert_fails(561000, "debug_kernel/config", self.probe)

    def test_a_debug_buffer_needs_a_workspace(self):
        self.package("probe", {"kernelName": "talk", "debugOptions": "printf", "debugBufSize": 75})
        self.assert_fails(561000, "probe/k.json: debugBufSize", self.probe)

    def test_a_kernel_needs_a_name_that_its_binary_has(self):
        self.package("probe", {})
        self.assert_fails(561109, "probe/k.json: kernelName", self.probe().run)
        self.package("probe", {"kernelName": "other"})
        self.assert_fails(361001, ["probe/k.o", "no kernel named 'other'", "count_blocks"], self.probe().run)


class Split(Packaged):
    soc = "ascend310p"

    def test_the_rest_of_the_blocks_run_on_the_vector_cores(self):
        self.package_sort(coreType="MIX_VECTOR_CORE")
        self.assertEqual(self.profile_of(lambda: self.sort().run()), [f"{AI_CORE} 8 0", f"{AIV} 7 0"])
        self.assert_sort_ran()


class Output(Packaged):
    def test_printing(self):
        kernel = {"kernelName": "talk", "workspace": WORKSPACE, "debugOptions": "assert,printf", "debugBufSize": 76800}
        self.package("quant_batch_matmul_v3", kernel)
        executor = self.probe(workspace=8, name="QuantBatchMatmulV3")
        self.assertEqual(executor.workspace.size, 76800 + 512)
        executor.run()
        self.assertEqual(cache_counts()["entries"], 0)

    def test_fault(self):
        debug = {"debugOptions": "assert", "debugBufSize": 8}
        self.package("probe", {"kernelName": "fail", "magic": VECTOR, "workspace": WORKSPACE, **debug})
        self.assert_fails(507035, "has failed", self.probe(3, 8).run)


unittest.main()
