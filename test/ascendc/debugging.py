# RUN: %python %s
import numpy as np
from cases import case, error, main
from numpy import float16, int32, uint64

h, g = np.array([1.5, -2, 3, 4], float16), np.arange(-1, 5, dtype=int32)
HG = {"ub": {"h": h}, "gm": {"g": g}}

case(
    r'AscendC::printf("%d %u %x %.2f %s %c %5d|%-3d|%%\n", -(int64_t{1} << 40), 7u, -1, 0.5f, "text", 65, 1, 2);',
    prints="-1099511627776 7 ffffffff 0.50 text A     1|2  |%\n",
)
case(
    r'::printf("%.1f %.1f %d;", h.GetValue(0), bfloat16_t(2.5f), block_idx);',
    **HG,
    blocks=2,
    prints="1.5 2.5 0;1.5 2.5 1;",
)
case(r'PRINTF("%*d %.1f %d %q", 3, g(2), h(1));', **HG, prints="  1 -2.0 %d %q")

case('ascendc_assert(g(0) == -1); ascendc_assert(true, "%d", 1); assert(g(1) == 0, "no");', **HG)
case(
    'PipeBarrier<PIPE_ALL>();\nascendc_assert(g(0) > 0, "it is %d\\n", g(0)); printf("went on");',
    **HG,
    finds=[error("assertion", "the assertion `g(0) > 0` fails: it is -1 (", 2)],
)
case("assert(false);", finds=[error("assertion", "`false` fails (")])
case("Trap();", finds=[error("assertion", "Trap stops the kernel")])

WHERE = "on vector core 0 of block 0\n"
case(
    "DumpTensor(h, 5, 3);",
    **HG,
    prints=f"DumpTensor: desc=5, data_type=half, position=UB, dump_size=3, {WHERE}[1.500000, -2.000000, 3.000000]\n",
)
case(
    "DumpTensor(g, 1, 5, ShapeInfo(ASCENDC_SHAPE(2, 2, 3)));",
    **HG,
    prints=f"DumpTensor: desc=1, data_type=int32_t, position=GM, dump_size=5, {WHERE}[[-1, 0, 1],\n[2, 3, -]]\n",
)
case(
    "LocalTensor<int32_t> t(TPosition::VECIN, 64, 8); t(2) = 9; DumpAccChkPoint(t, 0, 1, 2);",
    prints=f"DumpTensor: desc=0, data_type=int32_t, position=UB, dump_size=2, {WHERE}[?, 9]\n",
)

# Two tensors of rank 2. The kernel writes their addresses itself.
words = np.array([56, 2 | 2 << 32, 2, 3, 2 | 1 << 32, 1, 4, 0, 0], uint64)
LIST = """list.SetValue(7, uint64_t(g.GetPhyAddr())); list.SetValue(8, uint64_t(g.GetPhyAddr(2)));
    ListTensorDesc all(list.GetPhyAddr(), 72, 2); uint64_t sizes[2]; TensorDesc<int32_t> one;
    one.SetShapeAddr(sizes);"""
case(
    LIST
    + r"""all.GetDesc(one, 1);
    printf("%d %d %d %d %d", all.GetSize(), one.GetShape(1), one.GetDataObj().GetSize(), one.GetDataObj().GetValue(0),
           *all.GetDataPtr<int32_t>(0));""",
    gm={"g": g, "list": words},
    prints="2 4 4 1 -1",
)
case(LIST + "all.GetDesc(one, 2);", gm={"g": g, "list": words}, finds=[error("api-check", "index between 0 and 1")])

main()
