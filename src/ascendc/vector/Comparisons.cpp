// Compare and Select, and the register between them.

#include "ascendc/vector/LaneMap.h"
#include "isa/Predicates.h"
#include "isa/Tiles.h"

namespace pw::ascendc {
namespace {

using AscendC::CMPMODE;
using AscendC::SELMODE;
using enum Element;

constexpr int64_t kRegisterBytes = 16;

struct CompareRegister {
  Grid bytes = Grid::undefined(U8, {1, kRegisterBytes});
};

isa::CmpMode modeOf(const Api &api, CMPMODE mode) {
  using enum isa::CmpMode;
  constexpr std::array kModes{Lt, Gt, Eq, Le, Ge, Ne};
  checkRange(api, "cmpMode", static_cast<int>(mode), 0, kModes.size() - 1);
  return kModes[static_cast<size_t>(mode)];
}

// A comparison into a tensor takes whole repeats, whatever the mask.
Walk wholeRepeats(const Api &api, const Lanes &lanes, Type type) {
  checkLanes(api, lanes, type);
  const int64_t perRepeat = kRepeatBytes / bytesOf(type);
  if (api.isOn(CoreKind::Cube))
    return {perRepeat, 0};
  if (lanes.form != Lanes::Form::Count)
    return {perRepeat, lanes.repeats};
  const auto count = static_cast<int64_t>(lanes.value);
  if (count % perRepeat != 0)
    api.warn(text("compares only ", count - (count % perRepeat), " of ", count,
                  " elements, since it takes whole repeats of ", perRepeat));
  return {perRepeat, count / perRepeat};
}

Grid bitsOfLanes(Operation &operation, const Local &selection, int64_t lanes) {
  return operation.read("selMask", selection, U8, {0, isa::roundUp(lanes, 8) / 8});
}

// `bits` are those of one repeat if `repeatsBits`, and otherwise of all.
void selectLanes(Operation &operation, const Walk &walk, const Strided &dst, const Strided &src0, Source src1,
                 const Grid &bits, bool repeatsBits) {
  const Grid flags = repeatsBits
                         ? isa::unpackedFlags(bits, std::min(walk.lanes(), walk.size())).columnsRepeated(walk.size())
                         : isa::unpackedFlags(bits, walk.size());
  std::vector<MappedSource> sources{{walk.streamOf("src0", src0)}};
  if (src1.tensor)
    sources.push_back({walk.streamOf("src1", *src1.tensor)});
  mapLanes(operation, walk, walk.streamOf("dst", dst), sources,
           [&](std::span<const Grid> rows, int64_t firstRepeat, int64_t columns) {
             return isa::chosen(flags.window({0, firstRepeat * walk.lanes()}, {1, columns}), rows[0],
                                src1.tensor ? rows[1]
                                            : Grid::filled({rows[0].element(), src1.scalarBits}, {1, columns}));
           });
}

Walk checkSelect(const Api &api, const Lanes &lanes, const Strided &dst, const Local *selection, const Strided &src0,
                 const Strided *src1, SELMODE mode) {
  std::vector<NamedLocal> tensors{{"dst", dst.tensor}};
  if (selection)
    tensors.push_back({"selMask", *selection});
  tensors.push_back({"src0", src0.tensor});
  if (src1)
    tensors.push_back({"src1", src1->tensor});
  checkVectorOperands(api, tensors);
  checkElement(api, dst.tensor.type, kHalfAndFloat);
  if ((mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) == (src1 != nullptr))
    api.fail(src1 ? "needs a scalar as src1 for VSEL_TENSOR_SCALAR_MODE, but it is a tensor"
                  : "needs VSEL_TENSOR_SCALAR_MODE, since src1 is a scalar");
  return {api, lanes, dst.tensor.type};
}

bool checkRegisterCopy(const Api &api, const NamedLocal &operand) {
  checkInUb(api, operand);
  checkAlignment(api, operand, kRegisterBytes);
  return api.isOn(CoreKind::Vector);
}

} // namespace

void compare(const Call &call, const Lanes &lanes, const Local *dst, const Strided &src0, Source src1, CMPMODE mode) {
  const Api api(call);
  std::vector<NamedLocal> tensors{{"src0", src0.tensor}};
  if (dst)
    tensors.insert(tensors.begin(), {"dst", *dst});
  if (src1.tensor)
    tensors.push_back({"src1", src1.tensor->tensor});
  checkVectorOperands(api, tensors);
  const Type type = src0.tensor.type;
  checkElement(api, type, dst && mode == CMPMODE::EQ ? ElementSet{I32, F16, F32} : kHalfAndFloat);
  const isa::CmpMode relation = modeOf(api, mode);
  const Walk walk = dst ? wholeRepeats(api, lanes, type) : Walk(api, lanes, type).only(0);
  if (walk.isEmpty())
    return;
  Operation operation(api, Pipe::V);
  const Grid left = walk.read(operation, walk.streamOf("src0", src0));
  Grid flags = isa::compared(left, relation,
                             src1.tensor ? walk.read(operation, walk.streamOf("src1", *src1.tensor))
                                         : Grid::filled({left.element(), src1.scalarBits}, left.size()));
  if (dst)
    return operation.write("dst", *dst, isa::packedFlags(flags));
  const std::vector<bool> active = walk.activeLanes();
  for (int64_t lane = 0; lane < flags.cols(); ++lane)
    if (!active[lane])
      flags.set(0, lane, 0);
  api.state<CompareRegister>().bytes = isa::padded(isa::packedFlags(flags), PadValue::Zero, {1, kRegisterBytes});
}

void storeCompareRegister(const Call &call, const Local &dst) {
  if (const Api api(call); checkRegisterCopy(api, {"dst", dst}))
    Operation(api, Pipe::V).write("dst", dst, api.state<CompareRegister>().bytes);
}

void loadCompareRegister(const Call &call, const Local &src) {
  if (const Api api(call); checkRegisterCopy(api, {"src", src}))
    api.state<CompareRegister>().bytes = Operation(api, Pipe::V).read("src", src, U8, {0, kRegisterBytes}).detached();
}

void select(const Call &call, const Lanes &lanes, const Strided &dst, const Local &selection, const Strided &src0,
            Source src1, SELMODE mode) {
  // The library passes the scalar, or the address of the bits, through this much of its scratch.
  constexpr int64_t kStagedBytes = 128;
  const Api api(call);
  const Walk walk = checkSelect(api, lanes, dst, &selection, src0, src1.tensor, mode);
  if (walk.isEmpty())
    return;
  const bool repeatsBits = mode == SELMODE::VSEL_CMPMASK_SPR;
  Operation operation(api, Pipe::V);
  if (!repeatsBits)
    operation.useLibraryScratch(kStagedBytes);
  const Grid bits = bitsOfLanes(operation, selection, repeatsBits ? walk.only(0).size() : walk.size());
  selectLanes(operation, walk, dst, src0, src1,
              isa::padded(bits, PadValue::Zero, {1, std::max(bits.cols(), kRegisterBytes)}), repeatsBits);
}

void selectByRegister(const Call &call, uint8_t repeats, const Strided &dst, const Local *selection,
                      const Strided &src0, const Strided *src1, SELMODE mode) {
  const Api api(call);
  const Lanes lanes{.form = Lanes::Form::Mask, .repeats = repeats, .isSetMask = false};
  const Walk walk = checkSelect(api, lanes, dst, selection, src0, src1, mode);
  if (walk.isEmpty())
    return;
  const Grid &held = api.state<CompareRegister>().bytes;
  if (held.isUndefined({}))
    api.fail("reads the compare register before Compare or SetCmpMask has defined it", FindingKind::Uninitialized);
  Operation operation(api, Pipe::V);
  if (mode == SELMODE::VSEL_CMPMASK_SPR)
    return selectLanes(operation, walk, dst, src0, {src1}, held, /*repeatsBits=*/true);
  const Local addressed{
      .position = TPosition::VECCALC, .address = static_cast<uint32_t>(held.as(U32).get(0, 0).bits), .end = INT32_MAX};
  selectLanes(operation, walk, dst, src0, {src1, held.as(elementOf(dst.tensor.type)).get(0, 0).bits},
              bitsOfLanes(operation, selection ? *selection : addressed, walk.size()), /*repeatsBits=*/false);
}

} // namespace pw::ascendc
