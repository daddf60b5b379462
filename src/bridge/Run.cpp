// Turns what the headers say about operands into the descriptors of the instruction set, and runs the instruction.

#include "bridge/CallSites.h"
#include "bridge/CurrentCore.h"
#include "isa/Fifo.h"
#include "isa/Text.h"
#include "target/Arrangement.h"

#include <exception>

namespace pw::bridge {
namespace {

using device::Core;
using isa::text;

static_assert(static_cast<unsigned>(Element::Unsupported) == kElementCount);
static_assert(static_cast<int>(Element::F32) == static_cast<int>(pw::Element::F32));
static_assert(static_cast<int>(Memory::RightScale) == static_cast<int>(pw::Memory::RightScale));
static_assert(static_cast<int>(TensorLayout::MxBNn) == static_cast<int>(isa::TensorLayout::MxBNn));
static_assert(sizeof(isa::Fifo) <= sizeof(Fifo::state) && std::is_trivially_destructible_v<isa::Fifo>);

constexpr size_t kMostOperands = 18;

[[noreturn]] void refuseForm(Core &core, std::string_view form) {
  core.fail(FindingKind::Unsupported, text("the virtual NPU has no ", core.site().instruction, " ", form));
}

pw::Element elementOf(Core &core, Element element) {
  if (element == Element::I4 && core.site().instruction.ends_with("_i4"))
    return pw::Element::U8;
  if (element >= Element::Unsupported)
    refuseForm(core, "for this element type");
  return static_cast<pw::Element>(element);
}

isa::Tile describe(Core &core, const Tile &tile) {
  const TileForm &form = *tile.form;
  if (form.memory == Memory::Unsupported)
    refuseForm(core, "for a tile in this memory");
  const pw::Element element = elementOf(core, form.element);
  const bool hasOwnPad = form.pad > static_cast<uint64_t>(PadValue::Min);
  TileLayout layout{.elementBytes = bytesOf(element),
                    .blockOrder = static_cast<BlockOrder>(form.blockOrder),
                    .boxOrder = static_cast<BoxOrder>(form.boxOrder),
                    .fractalBytes = form.fractalBytes,
                    .compact = tile.isCompact ? CompactMode::Normal : static_cast<CompactMode>(form.compact)};
  const Extent packing = packingOf(element, layout);
  layout.rows = form.rows / packing.rows;
  layout.cols = form.cols / packing.cols;
  return {.memory = static_cast<pw::Memory>(form.memory),
          .address = tile.address,
          .element = element,
          .layout = layout,
          .valid = {tile.validRows / packing.rows, tile.validCols / packing.cols},
          .pad = hasOwnPad ? PadValue::Null : static_cast<PadValue>(form.pad),
          .customPad = hasOwnPad ? std::optional(static_cast<uint32_t>(form.pad)) : std::nullopt};
}

// Loads and stores count the values of a 4-bit type, and the instruction set pairs along the contiguous dimension.
void countPairs(isa::GlobalTensor &view) {
  const size_t contiguous = view.layout == isa::TensorLayout::Dn ? 3 : 4;
  for (size_t dimension = 0; dimension < isa::GlobalTensor::kRank; ++dimension)
    (dimension == contiguous ? view.sizes : view.strides)[dimension] /= 2;
}

isa::Pointer startOf(Core &core, const Tensor &tensor) {
  return {reinterpret_cast<int64_t>(tensor.start), elementOf(core, tensor.element)};
}

bool isImage(const Tensor &tensor) {
  return tensor.layout == TensorLayout::Nc1hwc0 || tensor.layout == TensorLayout::Ndc1hwc0;
}

// The fixpipe stores an image as NZ: a strip for each block of channels, with a row for each pixel of the batch.
// The tile says how many of these it stores.
isa::GlobalTensor asStrips(Core &core, const Tensor &image, int64_t rows) {
  const isa::Pointer data = startOf(core, image);
  const auto &sizes = image.sizes;
  const bool hasDepth = image.layout == TensorLayout::Ndc1hwc0;
  const int64_t width = !hasDepth                          ? sizes[4]
                        : data.element == pw::Element::I32 ? 16
                                                           : kBlockBytes / bytesOf(data.element);
  return {.data = data,
          .sizes = {1, hasDepth ? sizes[1] * sizes[2] : sizes[1], 1, rows, width},
          .strides = {0, sizes[0] * image.strides[hasDepth ? 2 : 1], 0, width, 1},
          .layout = isa::TensorLayout::Nz};
}

isa::GlobalTensor describe(Core &core, const Tensor &tensor) {
  const std::string_view name = core.site().instruction;
  const isa::Pointer data = startOf(core, tensor);
  if (tensor.layout > TensorLayout::MxBNn)
    refuseForm(core, "for a tensor of this layout");
  isa::GlobalTensor view{.data = data,
                         .sizes = std::to_array(tensor.sizes),
                         .strides = std::to_array(tensor.strides),
                         .layout = static_cast<isa::TensorLayout>(tensor.layout),
                         .movesAsOnChip = true};
  if (packsTwoValues(data.element) && (name == "tload" || name == "tstore"))
    countPairs(view);
  return view;
}

template <typename Object>
Object &objectOf(const Operand &operand) {
  return *static_cast<Object *>(const_cast<void *>(operand.object));
}

isa::Steering steeringOf(const FifoSide &side) { return {side.waits, side.signals, side.entryOffset}; }

isa::Fifo &describe(Fifo &given) {
  auto &fifo = *reinterpret_cast<isa::Fifo *>(given.state);
  fifo.producer = steeringOf(*given.producer);
  fifo.consumer = steeringOf(*given.consumer);
  fifo.pushed = given.producer->tileIndex;
  fifo.freed += given.consumer->tileIndex - fifo.popped;
  fifo.popped = given.consumer->tileIndex;
  return fifo;
}

// The arguments of one call, and what they point to.
class Arguments {
public:
  Arguments(Core &core, std::span<const Operand> operands) : operands(operands) {
    for (size_t index = 0; index < operands.size(); ++index)
      arguments[index] = argumentOf(core, operands[index], index);
  }

  std::span<const isa::Argument> all() const { return {arguments.data(), operands.size()}; }

  // Some instructions bind a tile, or move a FIFO on.
  void copyBack() const {
    for (size_t index = 0; index < operands.size(); ++index) {
      if (const auto *tile = std::get_if<isa::Tile *>(&arguments[index]))
        objectOf<const Tile>(operands[index]).address = (*tile)->address;
      if (const auto *fifo = std::get_if<isa::Fifo *>(&arguments[index])) {
        objectOf<Fifo>(operands[index]).producer->tileIndex = static_cast<int>((*fifo)->pushed);
        objectOf<Fifo>(operands[index]).consumer->tileIndex = static_cast<int>((*fifo)->popped);
      }
    }
  }

private:
  isa::Argument argumentOf(Core &core, const Operand &operand, size_t index) {
    switch (operand.kind) {
    case Operand::Kind::Absent:
      return {};
    case Operand::Kind::Tile:
      return &described[index].emplace<isa::Tile>(describe(core, objectOf<const Tile>(operand)));
    case Operand::Kind::Tensor:
      if (const auto &image = objectOf<const Tensor>(operand); isImage(image) && core.site().instruction == "tstore")
        return &described[index].emplace<isa::GlobalTensor>(
            asStrips(core, image, objectOf<const Tile>(operands[1]).validRows));
      return &described[index].emplace<isa::GlobalTensor>(describe(core, objectOf<const Tensor>(operand)));
    case Operand::Kind::Tensors:
      return groupOf(core, objectOf<const Tensors>(operand));
    case Operand::Kind::Pointer:
      return isa::Pointer{reinterpret_cast<int64_t>(operand.object), elementOf(core, operand.scalar.element)};
    case Operand::Kind::Scalar:
      return isa::Scalar{elementOf(core, operand.scalar.element), operand.scalar.bits};
    case Operand::Kind::Fifo:
      return &describe(objectOf<Fifo>(operand));
    }
    return {};
  }

  isa::Group groupOf(Core &core, const Tensors &tensors) {
    if (tensors.root < 0 || tensors.root >= tensors.count)
      core.fail(FindingKind::InvalidOperand, text("the root is ", tensors.root, " in a group of ", tensors.count));
    for (const Tensor &member : std::span(tensors.members, tensors.count))
      group.push_back(describe(core, member));
    return group;
  }

  std::span<const Operand> operands;
  std::array<isa::Argument, kMostOperands> arguments;
  std::array<std::variant<std::monostate, isa::Tile, isa::GlobalTensor>, kMostOperands> described;
  std::vector<isa::GlobalTensor> group;
};

void requireAddresses(Core &core, std::span<const isa::Argument> arguments) {
  const std::string_view name = core.site().instruction;
  int position = 0;
  for (const isa::Argument &argument : arguments) {
    const auto *tile = std::get_if<isa::Tile *>(&argument);
    position += tile ? 1 : 0;
    const bool isBoundHere = name == "tpop" || (name == "tget_scale_addr" && position == 2);
    if (tile && (*tile)->address == Tile::kNoAddress && !isBoundHere)
      core.fail(FindingKind::InvalidOperand,
                text("tile ", position, " of ", name, " has no address, since no TASSIGN or TPOP has bound it"));
  }
}

} // namespace

uint64_t run(Place place, const char *mnemonic, std::initializer_list<Operand> operands) {
  // The launch has ended, and this is a destructor on the way out.
  if (std::uncaught_exceptions() > 0)
    return 0;
  Core &core = CurrentCore::get(mnemonic).core;
  const auto &[site, instruction] = callSiteAt(place, mnemonic);
  core.at(site);
  if (!instruction || instruction->argumentCount != operands.size() || operands.size() > kMostOperands)
    refuseForm(core, text("with ", operands.size(), " operands"));
  const Arguments arguments(core, operands);
  requireAddresses(core, arguments.all());
  const isa::Scalar result = instruction->run(core, arguments.all());
  arguments.copyBack();
  return result.bits;
}

void refuse(Place place, const char *mnemonic, const char *form) {
  Core &core = CurrentCore::get(mnemonic).core;
  core.at(siteAt(place, mnemonic));
  refuseForm(core, form);
}

uint64_t convert(Scalar number, Element wanted) {
  return isa::Scalar{static_cast<pw::Element>(number.element), number.bits}
      .convertedTo(static_cast<pw::Element>(wanted))
      .bits;
}

} // namespace pw::bridge
