// The operators that the library itself uses, to clean buffers and to deal with views.

#include "common.h"

namespace builtin {
namespace {

ge::graphStatus tileFill(gert::TilingContext *context) {
  const int64_t bytes = context->GetOutputShape(0)->GetStorageShape().GetShapeSize();
  *context->GetTilingData<FillTiling>() = {bytes, static_cast<uint64_t>(*context->GetAttrs()->GetInt(0))};
  return dealOut(context, ceilDiv(bytes, kFillBytes), vectorCoresOf(context));
}

ge::graphStatus tileCopy(gert::TilingContext *context) {
  // The bytes of an element are one more dimension.
  const int64_t elementBytes = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
  Sides shape = sidesOf(context->GetInputShape(0));
  shape.push_back(elementBytes);
  std::vector<Sides> strides(2);
  for (size_t side = 0; side < 2; ++side) {
    const auto *given = context->GetAttrs()->GetListInt(side);
    if (given->GetSize() + 1 != shape.size())
      return context->Refuse("each list of strides must have one for each dimension of x");
    for (size_t index = 0; index < given->GetSize(); ++index)
      strides[side].push_back(given->GetData()[index] * elementBytes);
    strides[side].push_back(1);
  }
  std::vector<Dimension> dimensions = collapse(shape, strides);
  if (dimensions.empty() || dimensions.back().strides != Sides{1, 1})
    dimensions.push_back({1, {1, 1}});

  // One transfer moves many rows, but only forwards and without overlap. The longest such dimension gives the rows.
  const int64_t run = dimensions.back().size;
  dimensions.insert(dimensions.end() - 1, {1, {run, run}});
  const auto rowsOf = [&](const Dimension &each) {
    return std::min(each.strides[0], each.strides[1]) >= run ? each.size : 0;
  };
  const auto rows = dimensions.end() - 2;
  std::iter_swap(rows, std::max_element(dimensions.begin(), rows + 1,
                                        [&](const auto &a, const auto &b) { return rowsOf(a) < rowsOf(b); }));
  if (!fitsWalk(dimensions))
    return context->Refuse(kTooManyDimensions);
  const CopyTiling tiling{walkOver(dimensions), stepsOver(dimensions, 0), stepsOver(dimensions, 1)};
  *context->GetTilingData<CopyTiling>() = tiling;
  return dealOutTiles(context, tiling.walk, kCopyTiles);
}

struct Fill : Definition {
  explicit Fill(const char *name) : Definition(name, tileFill) {
    Output("y").DataType({ge::DT_UINT8});
    Attr("pattern").Int();
  }
};

struct StridedCopy : Definition {
  explicit StridedCopy(const char *name) : Definition(name, tileCopy) {
    const Types oneOfEachSize{ge::DT_UINT8, ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64, ge::DT_COMPLEX128};
    Input("x").DataType(oneOfEachSize);
    Output("y").DataType(oneOfEachSize);
    Attr("x_strides").ListInt();
    Attr("y_strides").ListInt();
  }
};

OP_ADD(Fill);
OP_ADD(StridedCopy);

} // namespace
} // namespace builtin
