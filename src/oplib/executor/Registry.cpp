#include "oplib/executor/Registry.h"

#include "acl/Call.h"
#include "acl/Lasting.h"
#include "acl/SharedObject.h"
#include "register/tilingdata_base.h"

#include <llvm/Support/SaveAndRestore.h>

#include <dlfcn.h>

#include <mutex>

using namespace pw::oplib;

namespace pw::oplib {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<Path, OperatorRecords> byLibrary;
  OperatorRecords ofProgram;
};

// Of the library that this thread is loading.
thread_local OperatorRecords *loading = nullptr;

OperatorRecord &recordNamed(const char *name) {
  return (loading ? *loading : acl::lasting<Registry>().ofProgram)[name];
}

const OperatorRecord *tilingIn(const OperatorRecords &records, StringRef operatorName) {
  const auto found = records.find(operatorName);
  return found != records.end() && found->second.tile ? &found->second : nullptr;
}

const OperatorRecord *tilingIn(const Package &package, StringRef operatorName) {
  for (const Path &file : entriesOf(package.tilingFolder()))
    if (file.extension() == ".so")
      if (const OperatorRecord *record = tilingIn(recordsOfLibrary(file), operatorName))
        return record;
  return nullptr;
}

template <typename Record>
Record &memberNamed(std::deque<Record> &records, const char *name) {
  const auto found = std::ranges::find(records, name, &Record::name);
  return found == records.end() ? records.emplace_back(name) : *found;
}

} // namespace

const OperatorRecords &recordsOfLibrary(const Path &library) {
  auto &registry = acl::lasting<Registry>();
  const std::scoped_lock lock(registry.mutex);
  std::error_code ignored;
  // The loader knows a file under any of its names, and would not run its constructors again.
  const Path path = std::filesystem::weakly_canonical(library, ignored);
  if (const auto known = registry.byLibrary.find(path); known != registry.byLibrary.end())
    return known->second;
  try {
    acl::requireSharedObject(readBytes(library, ACLNN_ERR_INNER_OP_FILE_INVALID)->getBuffer());
  } catch (const acl::Refusal &refusal) {
    throw Failure(ACLNN_ERR_INNER_OP_FILE_INVALID, library.string() + ": " + refusal.message);
  }
  OperatorRecords records;
  const llvm::SaveAndRestore collecting(loading, &records);
  if (!dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))
    throw Failure(ACLNN_ERR_INNER_OP_FILE_INVALID, library.string() + ": the library does not load: " + dlerror());
  return registry.byLibrary.emplace(path, std::move(records)).first->second;
}

const OperatorRecord &findTilingRecord(StringRef operatorName, const Package &package, ArrayRef<Package> others) {
  if (const OperatorRecord *record = tilingIn(package, operatorName))
    return *record;
  // The tiling that `pipewright op build` has put beside a kernel is the only one that fits it.
  for (const Package &other : isPresent(package.root / kManifestName.str()) ? ArrayRef<Package>() : others)
    if (const OperatorRecord *record = tilingIn(other, operatorName))
      return *record;
  if (const OperatorRecord *record = tilingIn(acl::lasting<Registry>().ofProgram, operatorName))
    return *record;
  throw Failure(ACLNN_ERR_INNER_TILING_ERROR,
                package.tilingFolder().string() + ": no library here has a tiling function for " + operatorName);
}

} // namespace pw::oplib

namespace {

ParameterRecord &recordOf(ops::OpParamDef *parameter) { return *static_cast<ParameterRecord *>(parameter); }
AttributeRecord &recordOf(ops::OpAttrDef *attribute) { return *static_cast<AttributeRecord *>(attribute); }
OperatorRecord &recordOf(ops::OpAICoreDef *core) { return *static_cast<OperatorRecord *>(core); }
OperatorRecord &recordOf(void *record) { return *static_cast<OperatorRecord *>(record); }

} // namespace

namespace ops {

OpParamDef &OpParamDef::ParamType(Option option) { return recordOf(this).option = option, *this; }
OpParamDef &OpParamDef::DataType(std::vector<ge::DataType> types) {
  return recordOf(this).types = std::move(types), *this;
}
OpParamDef &OpParamDef::Format(std::vector<ge::Format> formats) {
  return recordOf(this).formats = std::move(formats), *this;
}
OpParamDef &OpParamDef::ValueDepend(Option option, DependScope) {
  return recordOf(this).isHostArray = option == REQUIRED, *this;
}
OpParamDef &OpParamDef::Scalar() { return recordOf(this).isHostScalar = true, *this; }
OpParamDef &OpParamDef::InitValue(uint64_t value) { return recordOf(this).initialValue = value, *this; }
OpParamDef &OpParamDef::OutputShapeDependOnCompute() { return recordOf(this).isShapedByKernel = true, *this; }

OpAttrDef &OpAttrDef::AttrType(Option option) { return recordOf(this).option = option, *this; }
OpAttrDef &OpAttrDef::ofType(const char *type) { return recordOf(this).type = type, *this; }

OpAICoreDef &OpAICoreDef::SetTiling(gert::TilingFunction function) { return recordOf(this).tile = function, *this; }
OpAICoreDef &OpAICoreDef::AddConfig(const char *soc, const OpAICoreConfig &) {
  return recordOf(this).socs.emplace_back(soc), *this;
}

OpDef::OpDef(const char *name) : record(&recordNamed(name)) { recordOf(record).isDefined = true; }
OpParamDef &OpDef::Input(const char *name) { return memberNamed(recordOf(record).inputs, name); }
OpParamDef &OpDef::Output(const char *name) { return memberNamed(recordOf(record).outputs, name); }
OpAttrDef &OpDef::Attr(const char *name) { return memberNamed(recordOf(record).attributes, name); }
OpAICoreDef &OpDef::AICore() { return recordOf(record); }

} // namespace ops

namespace gert {

OpImplRegister::OpImplRegister(const char *operatorName) : record(&recordNamed(operatorName)) {}
OpImplRegister &OpImplRegister::Tiling(TilingFunction function, size_t) {
  return recordOf(record).tile = function, *this;
}
OpImplRegister &OpImplRegister::GenSimplifiedKey(SimplifiedKeyFunction function) {
  return recordOf(record).writeKey = function, *this;
}
OpImplRegister &OpImplRegister::parseWith(TilingParseFunction function, void *(*create)(), void (*destroy)(void *)) {
  OperatorRecord &changed = recordOf(record);
  changed.parse = function;
  changed.createCompileInfo = create;
  changed.destroyCompileInfo = destroy;
  return *this;
}

} // namespace gert

bool pipewright::registerTilingStruct(const char *operatorName, const char *name, const char *declarations) {
  OperatorRecord &record = recordNamed(operatorName);
  record.tilingStruct = name;
  record.tilingDeclarations = declarations;
  return true;
}
