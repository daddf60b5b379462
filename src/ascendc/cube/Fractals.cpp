#include "ascendc/cube/Fractals.h"

namespace pw::ascendc {

bool runsHere(const Api &api) {
  if (api.call.arch != kArchA2)
    api.fail(text("is covered for A2 and A3 only, but __NPU_ARCH__ is ", api.call.arch));
  return api.isOn(CoreKind::Cube);
}

void checkPlace(const Api &api, const NamedLocal &operand, std::initializer_list<Hardware> allowed) {
  checkPosition(api, operand, allowed);
  checkAlignment(api, operand, alignmentOf(api.memoryOf(operand.tensor)));
}

void checkMultiple(const Api &api, std::string_view parameter, int64_t value, int64_t unit,
                   std::string_view condition) {
  if (value % unit != 0)
    api.fail(text("needs ", parameter, " to be a multiple of ", unit, condition, ", but it is ", value));
}

void checkFactorType(const Api &api, Type type, bool allowsNibbles) {
  using enum Element;
  if (type.bits != 4 || !allowsNibbles)
    checkElement(api, type, {I8, U8, I32, U32, F16, BF16, F32});
}

isa::Tile matrixAt(Memory memory, int64_t address, Element element, Extent size) {
  const int64_t bytes = bytesOf(element);
  TileLayout layout{.elementBytes = bytes};
  if (memory == Memory::Left || memory == Memory::Right)
    layout.boxOrder = memory == Memory::Left ? BoxOrder::RowMajor : BoxOrder::ColMajor;
  else if (memory == Memory::Acc)
    layout = {0, 0, bytes, BlockOrder::ColMajor, BoxOrder::RowMajor, kFractalLines * kFractalLines * bytes};
  const Extent whole = isa::roundUp(size, layout.box());
  layout.rows = whole.rows;
  layout.cols = whole.cols;
  return {memory, address, element, layout, whole};
}

isa::Tile matrixIn(const Api &api, AccessKind kind, const NamedLocal &operand, Element element, Extent size) {
  const isa::Tile tile = matrixAt(api.memoryOf(operand.tensor), operand.tensor.address, element, size);
  checkAccess(api, kind, operand.name, operand.tensor, {0, tile.layout.byteSize()});
  return tile;
}

} // namespace pw::ascendc
