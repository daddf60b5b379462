#include "common.h"

namespace builtin {
namespace {

// The first attribute is the axis, which counts from the end if it is negative. Its length is 0 if there is none.
AxisTiling splitAtAxis(gert::TilingContext *context) {
  const Sides shape = sidesOf(context->GetInputShape(0));
  const auto rank = static_cast<int64_t>(shape.size());
  const int64_t given = *context->GetAttrs()->GetInt(0);
  const int64_t axis = given < 0 ? given + rank : given;
  AxisTiling tiling{1, axis >= 0 && axis < rank ? 1 : 0, 1, typeOf(context->GetInputDesc(0))};
  for (int64_t index = 0; index < rank; ++index)
    (index < axis ? tiling.outer : index == axis ? tiling.length : tiling.inner) *= shape[index];
  return tiling;
}

ge::graphStatus tileSoftmax(gert::TilingContext *context) {
  const AxisTiling tiling = splitAtAxis(context);
  if (tiling.length == 0)
    return context->Refuse("the axis must be a dimension of x that is not empty");
  *context->GetTilingData<AxisTiling>() = tiling;
  const int key = tiling.inner > 1 ? 2 : tiling.length <= kSoftmaxTiles[1].cols ? 1 : 0;
  const TileShape tile = kSoftmaxTiles[key];
  context->SetTilingKey(key);
  const int64_t bands = key == 2 ? tiling.outer * ceilDiv(tiling.inner, tile.cols) : ceilDiv(tiling.outer, tile.rows);
  return dealOut(context, bands, vectorCoresOf(context));
}

ge::graphStatus tileSort(gert::TilingContext *context) {
  const AxisTiling split = splitAtAxis(context);
  if (split.length == 0 || split.inner != 1 || split.length > INT32_MAX - kSortRun)
    return context->Refuse("the axis must be the last dimension of x, not empty, and short enough for int32 indices");
  const SortTiling tiling{split.outer, split.length, split.type, *context->GetAttrs()->GetBool(1)};
  *context->GetTilingData<SortTiling>() = tiling;
  dealOut(context, split.outer, vectorCoresOf(context));
  context->GetWorkspaceSizes(1)[0] = context->GetBlockDim() * tiling.workspacePerBlock();
  return ge::GRAPH_SUCCESS;
}

struct SoftmaxV2 : Definition {
  explicit SoftmaxV2(const char *name) : Definition(name, tileSoftmax) {
    Input("x").DataType(kFloatTypes);
    Output("y").DataType(kFloatTypes);
    Attr("axis").Int(-1);
  }
};

struct Sort : Definition {
  explicit Sort(const char *name) : Definition(name, tileSort) {
    const Types types{ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT64,
                      ge::DT_INT32, ge::DT_INT16,   ge::DT_INT8, ge::DT_UINT8};
    Input("x").DataType(types);
    Output("y1").DataType(types);
    Output("y2").DataType({ge::DT_INT32});
    Attr("axis").Int(-1);
    Attr("descending").Bool();
  }
};

OP_ADD(SoftmaxV2);
OP_ADD(Sort);

} // namespace
} // namespace builtin
