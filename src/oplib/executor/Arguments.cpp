#include "oplib/executor/Arguments.h"

#include "oplib/package/KernelInfo.h"
#include "target/Memory.h"

namespace pw::oplib {
namespace {

constexpr size_t kWord = sizeof(uint64_t);
constexpr size_t kFirstSlotBytes = 128 * kKiB;

void addSlots(std::vector<Slot> &slots, const Operand &operand, ArgumentModes modes) {
  if (operand.form == Operand::Form::List && modes.foldsLists)
    return slots.push_back({.foldedList = &operand});
  for (const std::optional<Tensor> &member : operand.members)
    if (member || modes.hasPlaceholders)
      slots.push_back({member ? &*member : nullptr});
}

// Where the addresses start in the description of a folded list.
uint64_t shapesEndOf(const Operand &list) {
  uint64_t words = 1;
  for (const std::optional<Tensor> &member : list.members)
    words += 1 + (member ? member->layoutShape().size() : 0);
  return words * kWord;
}

uint64_t checkedBytesOf(const Slot &slot, unsigned architecture) {
  if (slot.foldedList)
    return shapesEndOf(*slot.foldedList);
  if (!slot.tensor)
    return 0;
  const bool isExact = slot.tensor->offset > 0 && architecture >= kArchA5;
  return llvm::alignTo(slot.tensor->bytesLeft(), isExact ? 1 : kBlockBytes);
}

class Packer {
public:
  explicit Packer(size_t slotCount) : dataStart(llvm::alignTo(slotCount * kWord, kBlockBytes)) {}

  void addAddress(Address address) {
    block.relocations.push_back({static_cast<uint32_t>(slots.size()), address});
    slots.appendWord(0);
  }

  // The slot points at `start` of the data.
  void addLink(size_t start) {
    block.placeHolders.push_back({static_cast<uint32_t>(slots.size()), static_cast<uint32_t>(dataStart + start)});
    slots.appendWord(0);
  }

  void add(const Slot &slot) {
    if (slot.foldedList)
      return addFolded(*slot.foldedList);
    if (slot.tensor && slot.tensor->hostBytes)
      return addLink(addInline(*slot.tensor));
    addAddress(slot.tensor ? slot.tensor->firstElement() : Address());
  }

  void endPiece() { data.padTo(llvm::alignTo(data.size(), kBlockBytes)); }

  ArgumentBlock finish() {
    slots.padTo(dataStart);
    block.bytes = slots.bytes();
    llvm::append_range(block.bytes, data.bytes());
    return std::move(block);
  }

  GrowingBuffer data{kMostTilingBytes};

private:
  size_t addInline(const Tensor &tensor) {
    const size_t start = data.size();
    data.append(tensor.hostBytes->data(), tensor.hostBytes->size());
    data.padTo(start + 1);
    endPiece();
    return start;
  }

  void addFolded(const Operand &list) {
    constexpr uint64_t kOneTensor = uint64_t{1} << 32;
    addLink(data.size());
    data.appendWord(shapesEndOf(list));
    for (const std::optional<Tensor> &member : list.members) {
      const ArrayRef<int64_t> shape = member ? member->layoutShape() : ArrayRef<int64_t>();
      data.appendWord(kOneTensor + shape.size());
      data.append(shape.data(), shape.size() * kWord);
    }
    for (const std::optional<Tensor> &member : list.members) {
      if (member)
        block.relocations.push_back({static_cast<uint32_t>(dataStart + data.size()), member->firstElement()});
      data.appendWord(0);
    }
    endPiece();
  }

  const size_t dataStart;
  GrowingBuffer slots{kFirstSlotBytes};
  ArgumentBlock block;
};

} // namespace

void GrowingBuffer::makeRoom(size_t size) {
  size_t wanted = std::max<size_t>(capacity(), 1);
  while (wanted < size)
    wanted *= 2;
  content.reserve(wanted);
}

void GrowingBuffer::append(const void *data, size_t count) {
  makeRoom(size() + count);
  llvm::append_range(content, ArrayRef(static_cast<const std::byte *>(data), count));
}

void GrowingBuffer::padTo(size_t size) {
  makeRoom(size);
  content.resize(std::max(size, content.size()));
}

std::vector<Slot> slotsOf(const Call &call, ArrayRef<Tensor> workspaces, ArgumentModes modes) {
  std::vector<Slot> slots;
  for (const Operand &input : call.inputs)
    addSlots(slots, input, modes);
  for (const Operand &output : call.outputs)
    addSlots(slots, output, {.foldsLists = modes.foldsLists});
  if (call.outShapes)
    slots.push_back({&*call.outShapes});
  for (const Tensor &workspace : workspaces)
    slots.push_back({&workspace});
  return slots;
}

void appendSizeList(GrowingBuffer &tiling, ArrayRef<Slot> slots, SizeListRules rules) {
  tiling.padTo(llvm::alignTo(std::max(tiling.size(), rules.originalTilingBytes), kWord));
  for (const Slot &slot : slots)
    tiling.appendWord(checkedBytesOf(slot, rules.architecture));
}

std::vector<uint64_t> sizeRecordOf(uint64_t dumpIndex, bool hasSyncArea, ArrayRef<Slot> slots, size_t workspaceCount) {
  constexpr uint64_t kSyncAreaLeads = uint64_t{1} << 32;
  constexpr uint64_t kFoldedList = uint64_t{2} << 56;
  constexpr uint64_t kFirstWorkspace = uint64_t{4} << 56;
  std::vector<uint64_t> record{dumpIndex, 0};
  for (const auto &[index, slot] : llvm::enumerate(slots)) {
    if (!slot.foldedList) {
      const uint64_t mark = index + workspaceCount == slots.size() ? kFirstWorkspace : 0;
      record.push_back(mark + (slot.tensor ? slot.tensor->bytesLeft() : 0));
      continue;
    }
    record.push_back(kFoldedList + slot.foldedList->members.size());
    for (const std::optional<Tensor> &member : slot.foldedList->members)
      record.push_back(member ? member->bytesLeft() : 0);
  }
  record[1] = record.size() - 2 + (hasSyncArea ? kSyncAreaLeads : 0);
  return record;
}

ArgumentBlock packArguments(ArrayRef<Slot> slots, bool hasSyncArea, StringRef tiling,
                            std::optional<SizeListRules> sizeList) {
  const bool hasTiling = !tiling.empty() || sizeList;
  Packer packer(slots.size() + (hasSyncArea ? 1 : 0) + (hasTiling ? 1 : 0) + 1);
  packer.data.append(tiling.data(), tiling.size());
  if (sizeList)
    appendSizeList(packer.data, slots, *sizeList);
  packer.endPiece();

  if (hasSyncArea)
    packer.addAddress({Address::kSyncArea});
  for (const Slot &slot : slots)
    packer.add(slot);
  if (hasTiling)
    packer.addLink(0);
  // Only a device in saturation mode has an overflow address, and the virtual NPU never is.
  packer.addAddress({});
  return packer.finish();
}

} // namespace pw::oplib
