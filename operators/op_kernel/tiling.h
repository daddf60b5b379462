// What the tiling functions of the built-in operators tell their kernels.
#pragma once

#include "acl/acl_data_types.h"

#include <cstdint>

namespace builtin {

constexpr int kMostOuterDims = 8;

constexpr int64_t ceilDiv(int64_t a, int64_t b) { return (a + b - 1) / b; }

struct TileShape {
  int rows, cols;
};

// The work of a kernel: a matrix at each index of the outer dimensions, cut into tiles that are dealt out to the
// blocks.
struct Walk {
  int64_t outerRank;
  int64_t outer[kMostOuterDims];
  int64_t rows, cols;

  constexpr int64_t tileCount(TileShape tile) const {
    int64_t count = ceilDiv(rows, tile.rows) * ceilDiv(cols, tile.cols);
    for (int64_t dimension = 0; dimension < outerRank; ++dimension)
      count *= outer[dimension];
    return count;
  }
};

// How far an operand moves along each dimension of a walk; 0 where it is broadcast.
struct Steps {
  int64_t outer[kMostOuterDims];
  int64_t row, col;
};

// A tiling key is an index into one of these tables.
constexpr TileShape kCopyTiles[] = {{1024, 32}, {64, 512}, {4, 8192}};
constexpr TileShape kElementwiseTiles[] = {{1, 2048}, {32, 64}};
// With the last, the sums run down the columns.
constexpr TileShape kSoftmaxTiles[] = {{8, 256}, {32, 64}, {32, 64}};

constexpr TileShape kProductTile{128, 128};
constexpr int kFillBytes = 16384;
// The elements that are sorted within the vector core.
constexpr int kSortRun = 2048;

struct FillTiling {
  int64_t bytes;
  // Repeated from the start.
  uint64_t pattern;
};

// In bytes.
struct CopyTiling {
  Walk walk;
  Steps from, to;
};

// The steps of each input follow it.
struct ElementwiseTiling {
  Walk walk;
  Steps out;
  aclDataType inType, outType;
  int64_t inputCount;
  // What Add multiplies its second input by.
  int64_t integerAlpha;
  float alpha;
};

// The tensor as [outer, length, inner].
struct AxisTiling {
  int64_t outer, length, inner;
  aclDataType type;
};

struct SortTiling {
  int64_t rows, length;
  aclDataType type;
  bool isDescending;

  // Two copies of a long row, with a key and a position for each element.
  constexpr int64_t workspacePerBlock() const {
    return length > kSortRun ? 2 * length * (type == ACL_INT64 ? 12 : 8) : 0;
  }
};

// The walk is over the result. A factor that is transposed has steps of 1 between its rows.
struct ProductTiling {
  Walk walk;
  Steps left, right, out;
  int64_t depth;
  bool leftIsTransposed, rightIsTransposed;
};

struct QuantProductTiling {
  ProductTiling product;
  // Their column steps are 0 or 1.
  Steps scale, offset, bias;
  aclDataType scaleType, biasType, outType;
};

} // namespace builtin
