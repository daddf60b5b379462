#include "common.h"

namespace builtin {
namespace {

// The batch dimensions stay as they are, with one more pair for the matrix.
std::vector<Dimension> dimensionsOf(const Sides &shape, const Sides &sides) {
  const Sides strides = broadcastStrides(sides, shape.size());
  std::vector<Dimension> dimensions;
  for (size_t index = 0; index < shape.size(); ++index)
    dimensions.push_back({shape[index], {strides[index]}});
  return dimensions;
}

Steps broadcastSteps(const Sides &shape, const gert::StorageShape *tensor) {
  return tensor ? stepsOver(dimensionsOf(shape, sidesOf(tensor)), 0) : Steps{};
}

Steps matrixSteps(const Sides &shape, const gert::StorageShape *tensor, bool isTransposed) {
  Steps steps = broadcastSteps(shape, tensor);
  const int64_t pitch = sidesOf(tensor).back();
  steps.row = isTransposed ? 1 : pitch;
  steps.col = isTransposed ? pitch : 1;
  return steps;
}

ge::graphStatus tileProduct(gert::TilingContext *context, ProductTiling &tiling) {
  const Sides shape = sidesOf(context->GetOutputShape(0));
  const Sides left = sidesOf(context->GetInputShape(0));
  const size_t rightRank = sidesOf(context->GetInputShape(1)).size();
  if (std::min(left.size(), rightRank) < 2 || std::max(left.size(), rightRank) != shape.size() ||
      shape.size() > kMostOuterDims + 2)
    return context->Refuse("the factors must have 2 to 10 dimensions, and the result as many as the larger");
  tiling.leftIsTransposed = *context->GetAttrs()->GetBool(0);
  tiling.rightIsTransposed = *context->GetAttrs()->GetBool(1);
  tiling.depth = left[left.size() - (tiling.leftIsTransposed ? 2 : 1)];
  tiling.walk = walkOver(dimensionsOf(shape, shape));
  tiling.left = matrixSteps(shape, context->GetInputShape(0), tiling.leftIsTransposed);
  tiling.right = matrixSteps(shape, context->GetInputShape(1), tiling.rightIsTransposed);
  tiling.out = matrixSteps(shape, context->GetOutputShape(0), false);
  const uint32_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAic();
  return dealOut(context, tiling.walk.tileCount(kProductTile), cores);
}

ge::graphStatus tileMatmul(gert::TilingContext *context) {
  context->SetTilingKey(context->GetInputDesc(0)->GetDataType());
  return tileProduct(context, *context->GetTilingData<ProductTiling>());
}

ge::graphStatus tileQuantMatmul(gert::TilingContext *context) {
  enum { Scale = 2, Offset, Bias };
  auto &tiling = *context->GetTilingData<QuantProductTiling>();
  if (const ge::graphStatus status = tileProduct(context, tiling.product); status != ge::GRAPH_SUCCESS)
    return status;
  const Sides shape = sidesOf(context->GetOutputShape(0));
  tiling.scale = broadcastSteps(shape, context->GetOptionalInputShape(Scale));
  tiling.offset = broadcastSteps(shape, context->GetOptionalInputShape(Offset));
  tiling.bias = broadcastSteps(shape, context->GetOptionalInputShape(Bias));
  tiling.scaleType = typeOf(context->GetOptionalInputDesc(Scale));
  tiling.biasType = typeOf(context->GetOptionalInputDesc(Bias));
  tiling.outType = typeOf(context->GetOutputDesc(0));
  // Two tiles of sums.
  context->GetWorkspaceSizes(1)[0] =
      sizeof(int32_t) * context->GetBlockDim() * 2 * kProductTile.rows * kProductTile.cols;
  return ge::GRAPH_SUCCESS;
}

struct BatchMatMulV3 : Definition {
  explicit BatchMatMulV3(const char *name) : Definition(name, tileMatmul) {
    Input("x1").DataType(kFloatTypes);
    Input("x2").DataType(kFloatTypes);
    Output("y").DataType(kFloatTypes);
    Attr("adj_x1").Bool();
    Attr("adj_x2").Bool();
  }
};

struct QuantBatchMatmulV3 : Definition {
  explicit QuantBatchMatmulV3(const char *name) : Definition(name, tileQuantMatmul) {
    Types scales;
    Types biases;
    Types results;
    for (const ge::DataType result : {ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT8, ge::DT_INT32})
      for (const ge::DataType scale : {ge::DT_FLOAT, ge::DT_BF16, ge::DT_UINT64, ge::DT_INT64})
        for (const ge::DataType bias : {ge::DT_INT32, ge::DT_FLOAT, ge::DT_BF16})
          if (result != ge::DT_INT32 || bias == ge::DT_INT32) {
            scales.push_back(scale);
            biases.push_back(bias);
            results.push_back(result);
          }
    Input("x1").DataType({ge::DT_INT8});
    Input("x2").DataType({ge::DT_INT8});
    Input("scale").DataType(scales);
    Input("offset").ParamType(ops::OPTIONAL).DataType({ge::DT_FLOAT});
    Input("bias").ParamType(ops::OPTIONAL).DataType(biases);
    Output("y").DataType(results);
    Attr("transpose_x1").Bool();
    Attr("transpose_x2").Bool();
  }
};

OP_ADD(BatchMatMulV3);
OP_ADD(QuantBatchMatmulV3);

} // namespace
} // namespace builtin
