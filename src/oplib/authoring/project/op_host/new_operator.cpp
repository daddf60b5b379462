// The definition of NewOperator, y = x1 + x2, and its tiling function.

#include "../op_kernel/new_operator_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

#include <algorithm>

namespace optiling {

// Runs on the host, once for each set of shapes.
static ge::graphStatus tile(gert::TilingContext *context) {
  const gert::Shape &shape = context->GetOutputShape(0)->GetStorageShape();
  if (context->GetInputShape(0)->GetStorageShape() != shape || context->GetInputShape(1)->GetStorageShape() != shape)
    return context->Refuse("x1, x2 and y must have one shape");
  const int64_t length = shape.GetShapeSize();
  context->GetTilingData<NewOperatorTiling>()->length = length;

  const int64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
  context->SetBlockDim(std::min(cores, (length + kTileLength - 1) / kTileLength));
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

} // namespace optiling

namespace ops {

class NewOperator : public OpDef {
public:
  explicit NewOperator(const char *name) : OpDef(name) {
    this->Input("x1").ParamType(REQUIRED).DataType({TYPES_OF_KERNEL});
    this->Input("x2").ParamType(REQUIRED).DataType({TYPES_OF_KERNEL});
    this->Output("y").ParamType(REQUIRED).DataType({TYPES_OF_KERNEL});
    this->AICore().SetTiling(optiling::tile).AddConfig("ascend910b").AddConfig("ascend910_93");
  }
};

OP_ADD(NewOperator);

} // namespace ops
