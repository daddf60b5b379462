# RUN: %python %s
# RUN: %python %s -U__NPU_ARCH__ -D__NPU_ARCH__=2002 --compiler g++
# Each debug check at its boundary: under the vendor's name, and then from the APIs that it applies to.
import sys

import numpy as np
from cases import case, error, main, warning
from numpy import float16, float32, int32, uint8, uint32

IS_310P = "-D__NPU_ARCH__=2002" in sys.argv
TENSORS = {"ub": {name: np.ones(1024, float32) for name in "dabt"} | {"h": np.ones(256, float16)}}
TENSORS["ub"] |= {"m": np.zeros(1024, uint8), "o": np.zeros(256, uint32), "i": np.zeros(64, int32)}
TENSORS["gm"] = {"g": np.zeros(1024, float32)}
L1 = "LocalTensor<float>(TPosition::A1, 0, 1024)"


def passes(code, **details):
    case(code, **TENSORS, **details)


def fails(code, text, **details):
    """The call is on line 2, and nothing runs after it."""
    case(f'\t\n{code} printf("went on");', **TENSORS, finds=[error("api-check", text, 2)], **details)


def warns(code, text):
    """The call changes nothing, and the kernel goes on."""
    details = {"finds": [warning("api-check", text, 2)], "prints": "went on", "expect": {"d": TENSORS["ub"]["d"]}}
    case(f'\t\n{code} printf("went on");', **TENSORS, **details)


passes('ReportNotSupport(true, "Api");')
fails('ReportNotSupport(false, "Api");', "Api is not supported on this device")
passes('ReportNopWarning(1, "n", "Api");')
warns('ReportNopWarning(0, "n", "Api");', "Api does nothing, since n is 0")

# What counts is the memory behind a position.
MEMORIES = {"A1": "L1", "B1": "L1", "SPM": "L1", "TSCM": "L1", "A2": "L0A", "B2": "L0B", "CO1": "L0C", "GM": "GM"}
MEMORIES |= {"VECIN": "UB", "VECOUT": "UB", "LCM": "UB", "C2PIPE2LOCAL": "UB"}
MEMORIES |= zip(
    ["C1", "C2", "CO2", "C2PIPE2GM"],
    ["UB", "L0C", "UB", "UB"] if IS_310P else ["L1", "BIAS", "GM", "FIXBUF"],
    strict=True,
)
for position, memory in MEMORIES.items():
    arguments = f'(LocalTensor<half>(TPosition::{position}, 0, 16), "x", "HERE", "Api");'
    other = "L0B" if memory == "L0A" else "L0A"
    passes(f"CheckTensorPhyPosition<Hardware::{other}, Hardware::{memory}>{arguments}")
    name = {"SPM": "SPM / SHM", "LCM": "VECCALC / LCM"}.get(position, position)
    fails(f"CheckTensorPhyPosition<Hardware::{other}>{arguments}", f"Api needs x in HERE, but it is in {name} (")
fails("Abs(d, LocalTensor<float>(), 8);", "it is in MAX")
fails('CheckTensorPhyPosition<Hardware::L1>(LocalTensor<half>(TPosition(17), 0, 16), "x", "A1", "Api");', "in UNKNOWN")

passes('CheckTensorAlignment(d[16], 64, "x", "Api");')
fails(
    'CheckTensorAlignment(d[15], 64, "x", "Api");',
    "x to start at a multiple of 64 bytes, but it starts at byte 60 of UB",
)
passes('CheckAddrAlignment(512, Hardware::L0A, 512, "x", "Api");')
fails('CheckAddrAlignment(513, Hardware::L0A, 512, "x", "Api");', "byte 513 of L0A")

for element, low, high in [("int8_t", -100, 100), ("int64_t", -(2**62), 5), ("uint64_t", 1, 2**64 - 2)]:
    for value in [low - 1, low, high, high + 1]:
        numbers = ", ".join(f"{each}{'ULL' if element[0] == 'u' else 'LL'}" for each in (value, low, high))
        code = f'CheckValueRange<{element}>({numbers}, "n", "Api");'
        if low <= value <= high:
            passes(code)
        else:
            fails(code, f"Api needs n between {low} and {high}, but it is {value} ")
fails('CheckValueRange(1.0f, 0.0f, 2.0f, "n", "Api");', "only if it is an integer")


def array(element, low, high, more=""):
    return f'uint64_t mask[] = {{{low}, {high}}}; CheckMaskArray<{element}{more}>(mask, "Api");'


for is_set in ["true", "false"]:
    fails(f'CheckMaskArray<half, {is_set}>(nullptr, "Api");', "mask[], but it is null")
passes(array("half", 0, 1))
passes(array("half", 0, 0, ", false"))
(fails if IS_310P else warns)(array("half", 0, 0), "all are 0" if IS_310P else "does nothing")
warns("SetMaskCount();" + array("half", 0, 0), "does nothing, since all bits of mask[] are 0")
passes(array("int64_t", 2**32 - 1, 0))
fails(array("int64_t", 2**32, 0), "mask[0] between 0 and 4294967295")

ZERO = 'CheckMaskValue<half>(0, "Api");'
if IS_310P:
    case(ZERO, finds=[warning("api-check", "mask is 0"), error("api-check", "a mask above 0")])
else:
    warns(ZERO, "does nothing, since mask is 0")
warns("SetMaskCount();" + ZERO, "does nothing, since mask is 0")
passes(
    'CheckMaskValue<half>(1, "Api"); CheckMaskValue<half, false>(0, "Api"); CheckMaskValue<half, false>(999, "Api");'
)
for element, most in [("half", 128), ("float", 64), ("int64_t", 32)]:
    passes(f'CheckMaskValue<{element}>({most}, "Api");')
    fails(f'CheckMaskValue<{element}>({most + 1}, "Api");', f"mask between 0 and {most}, but it is {most + 1}")
passes('CheckMaskValue<int8_t>(100000, "Api");')
passes('SetMaskCount(); CheckMaskValue<half>(INT32_MAX, "Api"); CheckMaskValue<half>(uint64_t{UINT32_MAX}, "Api");')
fails('SetMaskCount(); CheckMaskValue<half>(-1, "Api");', "between 0 and 2147483647, but it is -1")
fails('SetMaskCount(); CheckMaskValue<half>(uint64_t{1} << 32, "Api");', "between 0 and 4294967295")

passes('CheckRepeatValue(1, "Api"); CheckRepeatValue(255, "Api");')
warns('int repeats = 256; CheckRepeatValue(repeats, "Api");', "does nothing, since repeatTime is 0")
passes('uint64_t mask[] = {1, 0}; CheckMaskRepeat<half>(mask, 1, "Api"); CheckMaskRepeat<half>(128, 1, "Api");')
fails('CheckMaskRepeat<half>(129, 0, "Api");', "but it is 129")
warns('CheckMaskRepeat<half, false>(129, 0, "Api");', "repeatTime is 0")
passes('CheckMaskRepeat<half>(129, 0, "Api"); CheckMaskArray<half>(nullptr, "Api");', cores="cube")
passes('CheckCalcount(0, "count", "Api");')
fails('CheckCalcount(-1, "count", "Api");', "count between 0 and 2147483647, but it is -1")

passes('CheckVectorTensor("Api", NamedTensor(d[8], "dst"), NamedTensor(h[16], "src"));')
fails(
    'CheckVectorTensor("Api", NamedTensor(d[8], "dst"), NamedTensor(h[15], "src"));', "src to start at a multiple of 32"
)
fails(
    f'CheckVectorTensor("Api", NamedTensor(d[1], "dst"), NamedTensor({L1}, "src"));',
    "Api needs src in VECIN / VECCALC / VECOUT, but it is in A1",
)

if IS_310P:
    fails("DataCopyPad(g, d, DataCopyParams(1, 4, 0, 0));", "DataCopyPad is not supported on this device")
    main()

# `$` is the tensor that is replaced, and `@` the count, or the mask and the repeats.
SELECT = "Select(d, m, $, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, @"
for counted, masked, operand in [
    ("Add(d, b, $, @);", "Add(d, b, $, @, {});", "src1"),
    ("Exp($, b, @);", "Exp($, b, @, {});", "dst"),
    ("Muls(d, $, 2.0f, @);", "Muls(d, $, 2.0f, @, {});", "src"),
    ("Axpy(d, $, 2.0f, @);", "Axpy(d, $, 2.0f, @, {});", "src"),
    ("Duplicate($, 2.0f, @);", "Duplicate($, 2.0f, @, 1, 8);", "dst"),
    ("CreateVecIndex($, 2.0f, @);", "CreateVecIndex($, 2.0f, @, 1, 8);", "dst"),
    ("Cast(h, $, RoundMode::CAST_NONE, @);", "Cast(h, $, RoundMode::CAST_NONE, @, {});", "src"),
    ("Compare(m, $, b, CMPMODE::LT, @);", "Compare(m, $, b, CMPMODE::LT, @, {});", "src0"),
    (SELECT + ");", SELECT + ", {});", "src0"),
    ("Gather(d, $, o, 0, @);", "Gather(d, $, o, 0, @, 8);", "src"),
    ("ReduceSum(d, $, t, @);", "ReduceMax(d, $, t, @, 8);", "src"),
    (None, "Copy(d, $, @, {1, 1, 8, 8});", "src"),
    (None, "WholeReduceSum(d, $, @, 1, 1, 8);", "src"),
]:
    api, plain = masked.split("(")[0], masked.replace("$", "a")
    passes(masked.replace("$", "a[8]").replace("@", "64, 1"))
    fails(masked.replace("$", L1).replace("@", "64, 1"), f"{api} needs {operand} in VECIN / VECCALC / VECOUT")
    fails(masked.replace("$", "a[4]").replace("@", "64, 1"), f"{api} needs {operand} to start at a multiple of 32")
    fails(plain.replace("@", "65, 1"), f"{api} needs mask between 0 and 64")
    fails(plain.replace("@", "nullptr, 1"), f"{api} needs an array")
    warns(plain.replace("@", "0, 1"), f"{api} does nothing, since mask is 0")
    warns(plain.replace("@", "64, 0"), f"{api} does nothing, since repeatTime is 0")
    passes(plain.replace("@", "65, 0"), cores="cube")
    if counted:
        passes(counted.replace("$", "a").replace("@", "0"), expect={"d": TENSORS["ub"]["d"]})
        fails(counted.replace("$", "a").replace("@", "-1"), "count between 0")

for code in [
    "Brcb(d, $, 1, {});",
    "Sort32(d, $, o, 1);",
    "uint64_t kept; GatherMask(d, $, 1, false, 0, {1, 1, 8, 0}, kept);",
    "Transpose(d, $, m, {1, 0, 1, 8, TransposeType::TRANSPOSE_TYPE_NONE});",
    "DataCopyPad(g, $, DataCopyParams(1, 4, 0, 0));",
]:
    passes(code.replace("$", "a[8]"))
    fails(code.replace("$", L1), "in VECIN / VECCALC / VECOUT, but it is in A1")
    fails(code.replace("$", "a[4]"), "to start at a multiple of 32")
fails("DataCopy(d[4], g, 8);", "DataCopy needs dst to start at a multiple of 32")
fails("DataCopy(LocalTensor<float>(TPosition::CO1, 0, 64), g, 8);", "but it is in CO1")

for code, good, bad, text in [
    ("DataCopy(d, g, {@, 0, 0, 0});", None, 4096, "blockCount between 0 and 4095"),
    ("DataCopyPad(d, g, DataCopyExtParams(1, 4, 0, 0, 0), {true, @, 0, 0});", 8, 9, "leftPadding between 0 and 8"),
    ("DataCopyPad(g, d, DataCopyExtParams(1, @, 0, 0, 0));", 4, 5, "blockLen to be a multiple of 4"),
    ("DataCopy(d, g, Nd2NzParams(1, 1, 8, 0, @, 1, 1, 0));", 1, 0, "srcDValue between 1 and 65535"),
    ("ShiftLeft(i, i, @, 8);", 32, 33, "scalarValue between 0 and 32"),
    ("Copy(d, a, 8, 1, {1, 1, @, 8});", 4095, 4096, "dstRepeatSize between 0 and 4095"),
    ("WholeReduceSum(d, a, 64, @, 1, 1, 0);", 255, 256, "repeatTime between 0 and 255"),
    ("WholeReduceMax(d[@], a, 64, 1, 1, 1, 8);", 2, 1, "dst to start at a multiple of 8"),
    ("BlockReduceSum(h[@], h[128], 1, 128, 1, 1, 8);", 8, 4, "dst to start at a multiple of 16"),
    ("Gather(d, a, o, @, 8);", 4092, 4096, "srcBaseOffset between 0 and 4095"),
    ("uint64_t kept; GatherMask(d, a, @, false, 0, {1, 1, 8, 0}, kept);", 7, 8, "src1Pattern between 1 and 7"),
    ("SetCmpMask(m[@]);", 16, 8, "src to start at a multiple of 16"),
    ("SetFlag<HardEvent::V_S>(@); WaitFlag<HardEvent::V_S>(@);", 7, 8, "eventID between 0 and 7"),
]:
    if good is not None:
        passes(code.replace("@", str(good)))
    fails(code.replace("@", str(bad)), text)
warns("DataCopy(d, g, {4095, 0, 0, 0});", "DataCopy does nothing, since blockLen is 0")
warns("DataCopy(d, g, {0, 1, 0, 0});", "blockCount is 0")
warns("DataCopy(d, g, Nd2NzParams(0, 1, 8, 0, 8, 1, 1, 0));", "ndNum is 0")
warns("Brcb(d, a, 0, {});", "Brcb does nothing, since repeatTime is 0")
warns("Sort32(d, a, o, 0);", "Sort32 does nothing, since repeatTime is 0")
fails("Scatter(d, a, o, 0, 8);", "Scatter is not supported on this device")
fails("Exp(i, i, 8);", "Exp is not supported for int32_t on this device; it takes half, float")

main()
