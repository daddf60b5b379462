// What the host code of operators registers as it is loaded: their definitions and tiling functions.
#pragma once

#include "oplib/package/Packages.h"
#include "register/op_def_registry.h"

#include <deque>
#include <map>

namespace pw::oplib {

struct ParameterRecord : ops::OpParamDef {
  explicit ParameterRecord(const char *name) : name(name) {}

  std::string name;
  ops::Option option = ops::REQUIRED;
  std::vector<ge::DataType> types;
  std::vector<ge::Format> formats{ge::FORMAT_ND};
  bool isHostArray = false;
  bool isHostScalar = false;
  bool isShapedByKernel = false;
  std::optional<uint64_t> initialValue;
};

struct AttributeRecord : ops::OpAttrDef {
  explicit AttributeRecord(const char *name) : name(name) {}

  std::string name;
  ops::Option option = ops::REQUIRED;
  std::string type;
};

struct OperatorRecord : ops::OpAICoreDef {
  // False if it only has tiling functions.
  bool isDefined = false;
  std::deque<ParameterRecord> inputs, outputs;
  std::deque<AttributeRecord> attributes;
  std::vector<std::string> socs;
  // The struct of `register/tilingdata_base.h`, for the kernel.
  std::string tilingStruct, tilingDeclarations;

  gert::TilingFunction tile = nullptr;
  gert::SimplifiedKeyFunction writeKey = nullptr;
  gert::TilingParseFunction parse = nullptr;
  void *(*createCompileInfo)() = nullptr;
  void (*destroyCompileInfo)(void *) = nullptr;
};

using OperatorRecords = std::map<std::string, OperatorRecord, std::less<>>;

// Loads it, the first time. It then stays loaded, and so do its records.
const OperatorRecords &recordsOfLibrary(const Path &library);

// From the tiling libraries of that package, else from those of the others in order, else from the program itself.
const OperatorRecord &findTilingRecord(StringRef operatorName, const Package &package, ArrayRef<Package> others);

} // namespace pw::oplib
