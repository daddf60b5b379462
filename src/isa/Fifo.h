// Rings of entries between a cube core and its vector cores.
#pragma once

#include "isa/Descriptors.h"

#include <optional>

namespace pw::isa {

class RingMarks;

// All numbered as in the IR. In an odd split, vector core 0 has one row or column more than core 1.
enum class FifoDirection : uint8_t { CubeToVector = 1, VectorToCube, Both };
enum class Split : uint8_t { None, UpDown, LeftRight, UpDownOdd, LeftRightOdd };

// What the fixpipe does to an accumulator that is pushed.
struct Epilogue {
  // Empty to keep the type.
  std::optional<Element> element;
  TensorLayout order = TensorLayout::Nd;
  bool hasRelu = false;
};

// A C++ kernel may do the waits or the signals of pushes or pops itself, and move their entries within a slot.
struct Steering {
  bool waits = true;
  bool signals = true;
  int64_t entryOffset = 0;
};

// One core's end of a FIFO. Each core makes its own, with the same settings.
struct Fifo {
  FifoDirection direction = FifoDirection::CubeToVector;
  int64_t flagBase = 0;
  int64_t slotBytes = 0;
  // In each direction.
  int64_t slotCount = 0;
  // The slots in the consumer's memory that entries of a ring in global memory are copied to.
  int64_t localSlotCount = 0;
  bool noSplit = false;
  Epilogue epilogue;
  bool usesUnitFlag = false;
  Steering producer, consumer;
  // Otherwise the ring is in the consumer's memory.
  bool ringInGm = false;
  // A3 has no other kind of ring, so a transfer without it is a fault there.
  std::optional<Pointer> ring;
  // Shared by both ends. Without it, undefined elements that go through `ring` arrive as defined.
  RingMarks *marks = nullptr;
  // The consumer's slots: in `vec` for tiles from the cube core, in `mat` for tiles to it.
  int64_t vecAddress = 0;
  int64_t matAddress = 0;

  int64_t pushed = 0;
  int64_t popped = 0;
  int64_t freed = 0;

  // What `ring` must have room for.
  int64_t ringBytes() const { return slotBytes * slotCount * (direction == FifoDirection::Both ? 2 : 1); }
};

struct PushOptions {
  // Which half of a split entry a vector core has; by default that of its own index.
  std::optional<int64_t> half;
  // For an epilogue that scales: one scale, or a tile with a parameter for each column.
  std::optional<float> scale;
  const Tile *scales = nullptr;
};

void tpush(Core &core, Fifo &fifo, const Tile &tile, Split split, const PushOptions &options = {});
// Sets the address of `tile`.
void tpop(Core &core, Fifo &fifo, Tile &tile, Split split, std::optional<int64_t> half = std::nullopt);
void tfree(Core &core, Fifo &fifo, Split split);

// For entries that are views of a slot in global memory. These two set the address of `view`.
void talloc(Core &core, Fifo &fifo, GlobalTensor &view, Split split);
void popView(Core &core, Fifo &fifo, GlobalTensor &view, Split split);
void pushView(Core &core, Fifo &fifo, Split split);
void freeView(Core &core, Fifo &fifo, Split split);

// One flag of the protocol, for a kernel that steers.
enum class Handshake : uint8_t { AwaitCredit, SignalReady, AwaitReady, SignalCredit };
void shakeHands(Core &core, Fifo &fifo, Handshake step);

// Where the FIFO goes out of scope: a producer takes the credits that are still due to it.
void closeFifo(Core &core, Fifo &fifo);

} // namespace pw::isa
