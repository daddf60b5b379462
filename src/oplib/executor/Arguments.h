// The block of bytes that a kernel is launched with.
//
//   [sync area] inputs outputs [out shapes] workspaces [tiling] overflow | tiling bytes [size list] | inline data
//   `-------------------------- 8-byte slots --------------------------'
//
// A slot holds a device address, or points at a later part of the block: the tiling bytes, a tensor that came from the
// host, or the description of a folded list. Each part is padded with zeros to 32 bytes.
#pragma once

#include "acl/acl_rt.h"
#include "oplib/package/BinaryConfig.h"

namespace pw::oplib {

// Doubles until what is appended fits.
class GrowingBuffer {
public:
  explicit GrowingBuffer(size_t capacity) { content.reserve(capacity); }

  size_t size() const { return content.size(); }
  size_t capacity() const { return content.capacity(); }
  ArrayRef<std::byte> bytes() const { return content; }

  void append(const void *data, size_t count);
  void appendWord(uint64_t word) { append(&word, sizeof word); }
  void padTo(size_t size);

private:
  void makeRoom(size_t size);

  std::vector<std::byte> content;
};

// What one slot between the sync area and the tiling stands for. With neither member, it is a placeholder.
struct Slot {
  const Tensor *tensor = nullptr;
  const Operand *foldedList = nullptr;
};

// They point into the call and the workspaces.
std::vector<Slot> slotsOf(const Call &call, ArrayRef<Tensor> workspaces, ArgumentModes modes);

// What kernels that check their own bounds find after the tiling bytes.
struct SizeListRules {
  uint64_t originalTilingBytes = 0;
  unsigned architecture = 0;
};
void appendSizeList(GrowingBuffer &tiling, ArrayRef<Slot> slots, SizeListRules rules);

// What tells a reader of an exception dump the size of each argument. The last `workspaceCount` slots are workspaces.
std::vector<uint64_t> sizeRecordOf(uint64_t dumpIndex, bool hasSyncArea, ArrayRef<Slot> slots, size_t workspaceCount);

struct ArgumentBlock {
  // A device address that is put in at each launch.
  struct Relocation {
    uint32_t offset;
    Address address;
  };

  std::vector<std::byte> bytes;
  std::vector<aclrtPlaceHolderInfo> placeHolders;
  std::vector<Relocation> relocations;
};

ArgumentBlock packArguments(ArrayRef<Slot> slots, bool hasSyncArea, StringRef tiling,
                            std::optional<SizeListRules> sizeList = std::nullopt);

} // namespace pw::oplib
