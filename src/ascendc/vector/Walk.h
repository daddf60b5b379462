// The lanes that a vector instruction works on, and where each operand has them.
//
// Lane i of repeat r is at byte 32 (r repeatStride + i / E blockStride) + i % E size, with E lanes to a block. An
// operand is gathered into one row in which that lane is column r lanes + i, so the arithmetic sees no mask or stride.
// Lanes that are masked off hold zero there; they are neither read nor written.
#pragma once

#include "ascendc/core/Checks.h"
#include "ascendc/core/Operation.h"
#include "ascendc/library/vector.h"

namespace pw::ascendc {

// An operand. The distances are in bytes.
struct Stream {
  const char *name;
  Local tensor;
  int64_t blockPitch = kBlockBytes;
  int64_t repeatPitch = kRepeatBytes;
  // Less than a block where an instruction fills half of each.
  int64_t bytesPerBlock = kBlockBytes;

  operator NamedLocal() const { return {name, tensor}; }
};

// What the mask counts in counter mode.
enum class Counter : uint8_t { AllLanes, LanesOfEachRepeat };

class Walk {
public:
  // With no mask.
  Walk(int64_t lanes, int64_t repeats);
  // Checks the lanes, and leaves the mask register as the call does. A cube core gets no lanes.
  Walk(const Api &api, const Lanes &given, Type widest, Counter counter = Counter::AllLanes);

  int64_t lanes() const { return lanesPerRepeat; }
  int64_t repeats() const { return repeatCount; }
  // The columns of a gathered operand: up to the last lane that takes part.
  int64_t size() const { return columns; }
  bool isEmpty() const { return pieces.empty(); }
  // For each lane of each repeat, whether it takes part.
  std::vector<bool> activeLanes() const;
  // One repeat, for operands that are advanced to it.
  Walk only(int64_t repeat) const;

  Stream streamOf(const char *name, const Strided &operand) const;
  // Each run of bytes with those like it in the following repeats, and where they lie in the row.
  void forEachRun(const Stream &stream, const std::function<void(StridedBytes, GridBytes)> &visit) const;
  // From the tensor's start.
  int64_t reachOf(const Stream &stream) const;

  Grid read(Operation &operation, const Stream &stream) const;
  void write(Operation &operation, const Stream &stream, const Grid &row) const;

private:
  // The same lanes of consecutive repeats.
  struct Piece {
    int64_t firstRepeat, repeats;
    int64_t firstLane, lanes;
  };

  void add(Piece piece);
  bool isContiguous(const Stream &stream) const;

  int64_t lanesPerRepeat;
  int64_t repeatCount = 0;
  int64_t columns = 0;
  int64_t activeCount = 0;
  std::vector<Piece> pieces;
};

inline Stream advancedTo(Stream stream, int64_t repeat) {
  stream.tensor = advanced(stream.tensor, repeat * stream.repeatPitch);
  return stream;
}

inline Type widerOf(Type a, Type b) { return a.bits >= b.bits ? a : b; }

// The 2-byte and 4-byte types, which instructions that only move lanes take.
inline constexpr ElementSet kMovable{Element::I16, Element::U16,  Element::I32, Element::U32,
                                     Element::F16, Element::BF16, Element::F32};
inline constexpr ElementSet kHalfAndFloat{Element::F16, Element::F32};

} // namespace pw::ascendc
