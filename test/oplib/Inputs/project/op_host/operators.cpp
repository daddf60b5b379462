// Operators that use each part of a definition.

#include "../op_kernel/repeat_keys.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Bounds)
TILING_DATA_FIELD_DEF(int8_t, isClosed);
TILING_DATA_FIELD_DEF_ARR(int64_t, 2, ends);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(KeepTiling)
TILING_DATA_FIELD_DEF(uint32_t, length);
TILING_DATA_FIELD_DEF_STRUCT(Bounds, bounds);
TILING_DATA_FIELD_DEF(float, factor);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(KeepBetween, KeepTiling)

static ge::graphStatus tileKeep(gert::TilingContext *context) {
  KeepTiling tiling;
  tiling.set_length(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
  tiling.bounds.set_ends(context->GetRequiredInputTensor(2)->GetData<int64_t>());
  tiling.bounds.set_isClosed(*context->GetAttrs()->GetBool(0));
  tiling.set_factor(*context->GetAttrs()->GetFloat(1));
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(std::string(context->GetAttrs()->GetStr(2)).size());
  return context->SetBlockDim(1);
}

static ge::graphStatus tileRepeat(gert::TilingContext *context) {
  *context->GetTilingData<int64_t>() = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  ASCENDC_TPL_SEL_PARAM(context, context->GetInputDesc(0)->GetDataType(), *context->GetAttrs()->GetInt(0));
  return context->SetBlockDim(1);
}

static ge::graphStatus tilePick(gert::TilingContext *context) {
  const auto *members = context->GetAttrs()->GetListInt(0);
  context->GetRawTilingData()->Append(members->GetData(), members->GetSize());
  return context->SetBlockDim(1);
}

} // namespace optiling

namespace ops {

struct KeepBetween : OpDef {
  explicit KeepBetween(const char *name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT, ge::DT_INT32});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT, ge::DT_INT32, ge::DT_INT32});
    Input("ends").DataType({ge::DT_INT64}).ValueDepend(REQUIRED);
    Output("y").DataType({ge::DT_FLOAT}).OutputShapeDependOnCompute();
    Output("counts").DataType({ge::DT_INT64}).InitValue(100);
    Attr("closed").Bool();
    Attr("factor").Float();
    Attr("default").AttrType(OPTIONAL).String("");
    AICore().SetTiling(optiling::tileKeep).AddConfig("ascend910b");
  }
};
OP_ADD(KeepBetween);

struct Repeat : OpDef {
  explicit Repeat(const char *name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_INT8});
    Output("x").DataType({ge::DT_FLOAT, ge::DT_INT8});
    Attr("times").Int();
    AICore().SetTiling(optiling::tileRepeat).AddConfig("ascend910b");
  }
};
OP_ADD(Repeat);

struct Pick : OpDef {
  explicit Pick(const char *name) : OpDef(name) {
    Input("x").ParamType(DYNAMIC).DataType({ge::DT_INT32});
    Input("addend").DataType({ge::DT_INT32}).Scalar();
    Output("y").DataType({ge::DT_INT32});
    Attr("members").ListInt();
    AICore().SetTiling(optiling::tilePick).AddConfig("ascend910b").AddConfig("ascend310b");
  }
};
OP_ADD(Pick);

} // namespace ops
