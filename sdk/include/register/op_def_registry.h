// The definition of an operator, from which `pipewright op build` writes its package and its `aclnn` functions.
//
//   struct Scale : ops::OpDef {
//     explicit Scale(const char *name) : OpDef(name) {
//       Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
//       Output("y").DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
//       Attr("factor").Float();
//       AICore().SetTiling(tileScale).AddConfig("ascend910b");
//     }
//   };
//   OP_ADD(Scale);
//
// The library keeps all the data, so that these classes can grow without a change to what stored packages hold.
#pragma once

#include "register/op_impl_registry.h"

#include <vector>

#pragma GCC visibility push(default)
namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC };
enum class DependScope : uint32_t { ALL, TILING };

class OpParamDef {
public:
  OpParamDef(const OpParamDef &) = delete;

  OpParamDef &ParamType(Option option);
  // Item i of each input and output makes one combination. A single item stands for itself in all of them.
  OpParamDef &DataType(std::vector<ge::DataType> types);
  OpParamDef &Format(std::vector<ge::Format> formats);
  // The caller gives this input as an array or a scalar, so that tiling can read it. An optional dependence changes
  // nothing.
  OpParamDef &ValueDepend(Option option, DependScope scope = DependScope::ALL);
  OpParamDef &Scalar();
  // The output is filled with this before the launch.
  OpParamDef &InitValue(uint64_t value);
  OpParamDef &OutputShapeDependOnCompute();
  // These change nothing here: graphs alone read the first, and views are always made contiguous.
  OpParamDef &UnknownShapeFormat(const std::vector<ge::Format> &) { return *this; }
  OpParamDef &AutoContiguous() { return *this; }

protected:
  OpParamDef() = default;
};

// The defaults are for graphs. An `aclnn` call gives every attribute.
class OpAttrDef {
public:
  OpAttrDef(const OpAttrDef &) = delete;

  OpAttrDef &AttrType(Option option);
  OpAttrDef &Bool(bool = false) { return ofType("bool"); }
  OpAttrDef &Int(int64_t = 0) { return ofType("int"); }
  OpAttrDef &Float(float = 0) { return ofType("float"); }
  OpAttrDef &String(const char * = "") { return ofType("str"); }
  OpAttrDef &ListBool(const std::vector<bool> & = {}) { return ofType("listBool"); }
  OpAttrDef &ListInt(const std::vector<int64_t> & = {}) { return ofType("listInt"); }
  OpAttrDef &ListFloat(const std::vector<float> & = {}) { return ofType("listFloat"); }

protected:
  OpAttrDef() = default;

private:
  OpAttrDef &ofType(const char *type);
};

// Flags for the vendor's graph compiler. None changes a package of ours.
class OpAICoreConfig {
public:
  OpAICoreConfig &DynamicCompileStaticFlag(bool) { return *this; }
  OpAICoreConfig &DynamicFormatFlag(bool) { return *this; }
  OpAICoreConfig &DynamicRankSupportFlag(bool) { return *this; }
  OpAICoreConfig &DynamicShapeSupportFlag(bool) { return *this; }
  OpAICoreConfig &NeedCheckSupportFlag(bool) { return *this; }
  OpAICoreConfig &PrecisionReduceFlag(bool) { return *this; }
};

class OpAICoreDef {
public:
  OpAICoreDef(const OpAICoreDef &) = delete;

  OpAICoreDef &SetTiling(gert::TilingFunction function);
  // The folder of a chip: ascend910b, ascend910_93, ascend950 and so on.
  OpAICoreDef &AddConfig(const char *soc, const OpAICoreConfig &config = {});

protected:
  OpAICoreDef() = default;
};

class OpDef {
public:
  explicit OpDef(const char *name);

  // An output with the name of an input is that input, changed in place.
  OpParamDef &Input(const char *name);
  OpParamDef &Output(const char *name);
  OpAttrDef &Attr(const char *name);
  OpAICoreDef &AICore();
  OpDef &SetInferShape(ge::graphStatus (*)(gert::InferShapeContext *)) { return *this; }
  OpDef &SetInferDataType(ge::graphStatus (*)(gert::InferDataTypeContext *)) { return *this; }

private:
  void *record;
};

} // namespace ops
#pragma GCC visibility pop

#define OP_ADD(name, ...) static const name PW_OP_UNIQUE_(pipewrightDefinition, __COUNTER__)(#name)
