// What the definitions and tiling functions of the built-in operators share.
#pragma once

#include "../op_kernel/tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

#include <algorithm>

namespace builtin {

using Types = std::vector<ge::DataType>;
using Sides = std::vector<int64_t>;

inline const Types kFloatTypes{ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16};

struct Definition : ops::OpDef {
  Definition(const char *name, gert::TilingFunction tile) : OpDef(name) {
    AICore().SetTiling(tile).AddConfig("ascend910b").AddConfig("ascend910_93").AddConfig("ascend950");
  }
};

inline Sides sidesOf(const gert::StorageShape *shape) {
  const gert::Shape &sides = shape->GetStorageShape();
  return {&sides[0], &sides[0] + sides.GetDimNum()};
}

inline aclDataType typeOf(const gert::CompileTimeTensorDesc *tensor) {
  return tensor ? static_cast<aclDataType>(tensor->GetDataType()) : ACL_DT_UNDEFINED;
}

// Those of a contiguous tensor that is broadcast to `rank` dimensions.
inline Sides broadcastStrides(const Sides &sides, size_t rank) {
  Sides strides(rank, 0);
  int64_t stride = 1;
  for (size_t back = 1; back <= sides.size(); stride *= sides[sides.size() - back], ++back)
    strides[rank - back] = sides[sides.size() - back] == 1 ? 0 : stride;
  return strides;
}

// One dimension of the work, with the stride of each operand along it.
struct Dimension {
  int64_t size;
  Sides strides;
};

// Drops the dimensions of size 1, and joins those that follow each other in every operand.
inline std::vector<Dimension> collapse(const Sides &shape, const std::vector<Sides> &stridesByOperand) {
  std::vector<Dimension> dimensions;
  for (size_t index = 0; index < shape.size(); ++index) {
    if (shape[index] == 1)
      continue;
    Dimension next{shape[index], {}};
    for (const Sides &strides : stridesByOperand)
      next.strides.push_back(strides[index]);
    const auto follows = [&](int64_t inner, int64_t outer) { return inner * next.size == outer; };
    if (!dimensions.empty() &&
        std::equal(next.strides.begin(), next.strides.end(), dimensions.back().strides.begin(), follows)) {
      next.size *= dimensions.back().size;
      dimensions.pop_back();
    }
    dimensions.push_back(next);
  }
  return dimensions;
}

// The last two dimensions are the rows and the columns.
inline bool fitsWalk(const std::vector<Dimension> &dimensions) { return dimensions.size() <= kMostOuterDims + 2; }
inline const char *const kTooManyDimensions = "the tensors have more than 10 dimensions that cannot be joined";

inline Walk walkOver(const std::vector<Dimension> &dimensions) {
  const size_t outer = dimensions.size() - 2;
  Walk walk{static_cast<int64_t>(outer), {}, dimensions[outer].size, dimensions[outer + 1].size};
  for (size_t index = 0; index < outer; ++index)
    walk.outer[index] = dimensions[index].size;
  return walk;
}

inline Steps stepsOver(const std::vector<Dimension> &dimensions, size_t operand) {
  const size_t outer = dimensions.size() - 2;
  Steps steps{{}, dimensions[outer].strides[operand], dimensions[outer + 1].strides[operand]};
  for (size_t index = 0; index < outer; ++index)
    steps.outer[index] = dimensions[index].strides[operand];
  return steps;
}

inline uint32_t vectorCoresOf(gert::TilingContext *context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
}

// As many blocks as there are cores, if there is work for them.
inline ge::graphStatus dealOut(gert::TilingContext *context, int64_t pieces, uint32_t cores) {
  return context->SetBlockDim(std::clamp<int64_t>(pieces, 1, cores));
}

// The tiling key is the shape that needs the fewest tiles.
template <size_t Count>
ge::graphStatus dealOutTiles(gert::TilingContext *context, const Walk &walk, const TileShape (&shapes)[Count]) {
  const TileShape *best = std::min_element(
      shapes, shapes + Count, [&](TileShape a, TileShape b) { return walk.tileCount(a) < walk.tileCount(b); });
  context->SetTilingKey(best - shapes);
  return dealOut(context, walk.tileCount(*best), vectorCoresOf(context));
}

} // namespace builtin
