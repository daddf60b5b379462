// The scope of one instruction: it declares the bytes that it touches, and gets pointers to them.
//
//   Instruction add(core, Pipe::V);
//   const std::byte *lhs = add.read("src0", {Memory::Vec, src0Bytes});
//   ...
//   std::byte *sum = add.write("dst", {Memory::Vec, dstBytes});
//   compute(sum, lhs, rhs);
//   if (add.readsUndefined())
//     for (each element) if (!add.isDefined(lhsElement) || ...) add.markUndefined(sumElement);
//
// An access past its memory or buffer ends the launch. Definedness changes only when the scope ends, so an op that
// works in place still sees that of its sources: scratch becomes undefined, written bytes defined, and then the marks
// apply. A core has one scope open at a time; it may set and wait for flags within it.
#pragma once

#include "device/Core.h"
#include "device/Observer.h"

namespace pw::device {

class Backlog;

struct LocalRegion {
  Memory memory = Memory::Vec;
  StridedBytes bytes;
  // What the first byte's address must be a multiple of. By default the memory's alignment, or 1 on the scalar pipe.
  int64_t alignment = 0;
  // Another core of the block, if the memory is not this core's.
  Core *owner = nullptr;
};

class Instruction {
public:
  Instruction(Core &core, Pipe pipe);
  ~Instruction();
  Instruction(const Instruction &) = delete;
  Instruction &operator=(const Instruction &) = delete;

  // Each returns the region's first byte. `operand` must outlive the launch. An empty region is no access.
  std::byte *access(AccessKind kind, std::string_view operand, const LocalRegion &region);
  const std::byte *read(std::string_view operand, const LocalRegion &region) {
    return access(AccessKind::Read, operand, region);
  }
  std::byte *write(std::string_view operand, const LocalRegion &region) {
    return access(AccessKind::Write, operand, region);
  }
  std::byte *update(std::string_view operand, const LocalRegion &region) {
    return access(AccessKind::Update, operand, region);
  }
  std::byte *scratch(std::string_view operand, const LocalRegion &region) {
    return access(AccessKind::Scratch, operand, region);
  }

  // For bytes of the accumulator that only tasks of the backlog will touch. Any other access to it finishes those
  // first.
  std::byte *accessLater(AccessKind kind, std::string_view operand, const LocalRegion &region);
  Backlog &backlog() const;

  // On the scalar pipe these go through the scalar cache.
  std::byte *access(AccessKind kind, std::string_view operand, const GlobalRegion &region);
  const std::byte *read(std::string_view operand, const GlobalRegion &region) {
    return access(AccessKind::Read, operand, region);
  }
  std::byte *write(std::string_view operand, const GlobalRegion &region) {
    return access(AccessKind::Write, operand, region);
  }
  std::byte *atomicAdd(std::string_view operand, const GlobalRegion &region) {
    return access(AccessKind::AtomicAdd, operand, region);
  }

  // Later accesses run on `pipe`. The accesses of one instruction never race with each other.
  void continueOn(Pipe pipe);
  // Likewise, through a flag of the library's own from the current pipe, which orders other work as any flag does.
  void handOver(Pipe pipe, int64_t id = 0);
  // The library uses this flag somewhere inside, so the kernel must not have it pending. Orders nothing.
  void usesHiddenFlag(Pipe from, Pipe to, int64_t id = 0);

  // With this, an `update` of the accumulator may follow a large enough matmul of the same shape with no barrier.
  void setMatmul(MatmulShape shape);
  // Accesses to the accumulator on M and FIX are ordered when both have the unit flag on.
  void useUnitFlag();
  // See `WorkTraits::changesNothing`.
  void setChangesNothing(bool isSo);
  // See `Work::amount`.
  void addWork(int64_t amount);

  // Whether any local byte declared so far as read or updated is undefined. Never, with the sanitizer off.
  bool readsUndefined() const;
  // These take regions, or pointers from `access`, that lie within what was declared.
  bool isDefined(const LocalRegion &region) const;
  bool isDefined(const std::byte *start, int64_t length) const;
  // Gives each run of undefined bytes by the offsets of its two ends from `start`.
  void forEachUndefined(const std::byte *start, int64_t length,
                        const std::function<void(int64_t begin, int64_t end)> &visit) const;
  void markUndefined(const LocalRegion &region);
  void markUndefined(const std::byte *start, int64_t length);
  // What is marked so far only fills up the fractals of a product. Kernels store that on purpose, so it is a warning.
  void markAsProductPadding();
  void copyDefinedness(const std::byte *to, const std::byte *from, int64_t length);
  // For bytes that reach global memory or the scalar unit: an `uninitialized` error unless all are defined.
  void requireDefined(std::string_view operand, const LocalRegion &region);
  void requireDefined(std::string_view operand, const std::byte *start, int64_t length);

private:
  CoreState &core;
  int exceptionsAtStart;
};

} // namespace pw::device
