#include "oplib/package/KernelInfo.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SHA256.h>

namespace pw::oplib {
namespace {

constexpr uint64_t kMostStaticBlocks = 65535;
constexpr Task kMixedTask{TaskType::MixAic, 2};

// People write "1 : 2" too.
std::string ratioOf(const Field &field) {
  std::string ratio = field.textOr("").str();
  std::erase(ratio, ' ');
  return ratio;
}

Task taskOfEntry(const Field &entry) {
  const bool isVectorLed = entry["kernelType"].is("MIX_AIV");
  const std::string ratio = ratioOf(entry["taskRation"]);
  if ((!isVectorLed && !entry["kernelType"].is("MIX_AIC")) || !entry["taskRation"])
    return {};
  const bool syncs = entry["crossCoreSync"].isOne();
  if (ratio == "1:0")
    return {syncs ? TaskType::MixAic : TaskType::AiCore};
  if (ratio == "0:1")
    return {syncs ? TaskType::MixAiv : TaskType::Aiv};
  return {isVectorLed ? TaskType::MixAiv : TaskType::MixAic, ratio == "1:2" ? 2U : 1U};
}

void readTasks(const JsonFile &file, KernelInfo &info) {
  const std::string ratio = ratioOf(file["taskRation"]);
  const bool goesByKey = ratio == "tilingKey";
  if (!goesByKey && file["magic"] && file["taskRation"])
    info.usualTask = ratio.starts_with('0') ? Task{TaskType::MixAiv} : kMixedTask;
  else if (!goesByKey && info.magic == Magic::Vector)
    info.usualTask = {TaskType::Aiv};

  if (file["kernelList"])
    info.entryPoints.emplace();
  for (const Field &entry : file["kernelList"].items()) {
    if (goesByKey && entry["tilingKey"])
      info.tasksByKey[entry["tilingKey"].count()] = taskOfEntry(entry);
    const StringRef name = entry["kernelName"].text();
    uint64_t key = 0;
    if (name.rsplit('_').second.getAsInteger(10, key))
      entry["kernelName"].fail("must end in an underscore and its tiling key, unlike \"" + name + "\"");
    info.entryPoints->emplace(key, name);
    if (entry["coreType"].is("MIX"))
      info.mixKeys.insert(key);
    if (entry["coreType"].is("MIX") && !goesByKey)
      info.tasksByKey[key] = kMixedTask;
  }
}

const llvm::fltSemantics *semanticsOf(ge::DataType type) {
  switch (type) {
  case ge::DT_FLOAT16:
    return &llvm::APFloat::IEEEhalf();
  case ge::DT_BF16:
    return &llvm::APFloat::BFloat();
  case ge::DT_FLOAT:
    return &llvm::APFloat::IEEEsingle();
  case ge::DT_DOUBLE:
    return &llvm::APFloat::IEEEdouble();
  default:
    return nullptr;
  }
}

InitialValue readInitialValue(const Field &field) {
  const Field value = field["init_value"];
  if (!field["dtype"] || !value)
    return {};
  const std::optional<ge::DataType> type = typeNamed(field["dtype"].text());
  if (!type || !llvm::is_contained({8, 16, 32, 64}, factsOf(*type)->bits))
    field["dtype"].fail("is \"" + field["dtype"].text() + "\", which memory cannot be filled with");
  if (!value.raw().getAsNumber())
    value.fail("must be a number");
  const llvm::fltSemantics *semantics = semanticsOf(*type);
  if (!semantics) {
    const std::optional<int64_t> integer = value.raw().getAsInteger();
    return {*type, integer ? *integer : value.count()};
  }
  llvm::APFloat number(*value.raw().getAsNumber());
  bool losesInformation = false;
  number.convert(*semantics, llvm::RoundingMode::NearestTiesToEven, &losesInformation);
  return {*type, number.bitcastToAPInt().getZExtValue()};
}

DebugBuffer readDebugBuffer(const JsonFile &file) {
  const std::vector<StringRef> options = file["debugOptions"].words();
  const DebugBuffer buffer{llvm::is_contained(options, "assert"), llvm::is_contained(options, "printf")};
  if ((!buffer.asserts && !buffer.prints) || !file["debugBufSize"].raw().getAsNumber())
    return {};
  return {buffer.asserts, buffer.prints, file["debugBufSize"].count()};
}

KernelInfo readCommon(const JsonFile &file) {
  KernelInfo info{.path = file.path, .sha256 = file["sha256"].textOr("").lower()};
  if (file["kernelName"])
    info.kernelName = file["kernelName"].text();
  info.magicName = file["magic"].textOr("");
  info.magic =
      llvm::StringSwitch<Magic>(info.magicName)
          .Case("RT_DEV_BINARY_MAGIC_ELF_AICUBE", Magic::Cube)
          .Cases({"RT_DEV_BINARY_MAGIC_ELF_AIVEC", "FFTS_BINARY_MAGIC_ELF_MIX_AIC", "FFTS_BINARY_MAGIC_ELF_MIX_AIV"},
                 Magic::Vector)
          .Default(Magic::AiCore);
  info.coreType = file["coreType"].raw().getAsString().value_or("");
  info.syncsAcrossCores = file["intercoreSync"].isOne();
  info.scheduleMode = file["schedule_mode"].isOne() ? 1 : 0;
  readTasks(file, info);

  if (const Field workspace = file["workspace"])
    info.workspaceCount = workspace["num"] ? workspace["num"].count(kMostWorkspaces) : workspace["size"].items().size();
  const std::vector<Field> parameters = file["parameters"].items();
  for (const auto &[index, parameter] : llvm::enumerate(parameters))
    if (parameter)
      info.initialValues[index] = readInitialValue(parameter);
  info.checksBounds = llvm::is_contained(file["supportInfo"]["op_debug_config"].words(), "oom");
  info.originalTilingBytes = file["oriOpParaSize"] ? file["oriOpParaSize"].count(kMostTilingBytes) : 0;
  info.debugBuffer = readDebugBuffer(file);
  const llvm::json::Value &compileInfo = file["compileInfo"].raw();
  if (const std::optional<StringRef> text = compileInfo.getAsString())
    info.compileInfo = *text;
  else
    info.compileInfo = compileInfo.getAsNull() ? "{}" : llvm::formatv("{0}", compileInfo).str();
  return info;
}

std::vector<uint64_t> readStaticWorkspaces(const Field &workspace) {
  if (workspace && !(workspace.raw().getAsObject() && workspace["size"].raw().getAsArray()))
    workspace.fail("of a static kernel needs a size, which is an array", ACLNN_ERR_INNER_STATIC_WORKSPACE_INVALID);
  std::vector<uint64_t> sizes;
  for (const Field &size : workspace["size"].items()) {
    if (!size.raw().getAsUINT64())
      size.fail("must be a number of bytes", ACLNN_ERR_INNER_STATIC_WORKSPACE_INVALID);
    sizes.push_back(size.count());
  }
  return sizes;
}

uint32_t readLocalMemorySize(const llvm::json::Value &value) {
  if (const std::optional<bool> flag = value.getAsBoolean())
    return *flag ? 1 : 0;
  return static_cast<uint32_t>(value.getAsInteger().value_or(0));
}

} // namespace

StringRef nameOf(TaskType type) {
  switch (type) {
  case TaskType::AiCore:
    return "AI_CORE";
  case TaskType::Aiv:
    return "AIV";
  case TaskType::MixAic:
    return "MIX_AIC";
  case TaskType::MixAiv:
    return "MIX_AIV";
  }
  return "";
}

std::string KernelInfo::entryPointOf(uint64_t tilingKey) const {
  if (!entryPoints && !kernelName)
    throw Failure(ACLNN_ERR_INNER_JSON_VALUE_NOT_FOUND, path.string() + ": kernelName is missing");
  if (!entryPoints)
    return *kernelName;
  if (const auto found = entryPoints->find(tilingKey); found != entryPoints->end())
    return found->second;
  constexpr size_t kNearestShown = 8;
  auto keys = llvm::to_vector_of<uint64_t>(llvm::make_first_range(*entryPoints));
  std::ranges::sort(keys, {}, [&](uint64_t key) { return std::pair(llvm::AbsoluteDifference(key, tilingKey), key); });
  throw Failure(ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
                llvm::formatv("{0}: kernelList has no kernel for the tiling key {1}; the nearest keys are [{2}]",
                              path.string(), tilingKey,
                              llvm::iterator_range(ArrayRef(keys).take_front(kNearestShown))));
}

Task KernelInfo::taskOf(uint64_t tilingKey) const {
  const auto found = tasksByKey.find(tilingKey);
  return found == tasksByKey.end() ? usualTask : found->second;
}

std::string sha256Of(StringRef binary) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(binary)), /*LowerCase=*/true);
}

KernelInfo readKernelInfo(const Path &path) { return readCommon(JsonFile(path, ACLNN_ERR_INNER)); }

KernelInfo readStaticKernelInfo(const Path &path) {
  const JsonFile file(path, ACLNN_ERR_INNER);
  const std::optional<uint64_t> blocks = file["blockDim"].raw().getAsUINT64();
  if (!blocks || *blocks > kMostStaticBlocks)
    file["blockDim"].fail("of a static kernel must be from 0 to " + llvm::Twine(kMostStaticBlocks),
                          ACLNN_ERR_INNER_STATIC_BLOCK_DIM_INVALID);
  StaticLaunch launch{.blocks = static_cast<uint32_t>(*blocks),
                      .workspaceSizes = readStaticWorkspaces(file["workspace"]),
                      .dynamicUbBytes = readLocalMemorySize(file["localMemorySize"].raw()),
                      .foldsLists = file["dynamicParamMode"].is("folded_with_desc"),
                      .implMode = file["supportInfo"]["implMode"].textOr("").str()};
  KernelInfo info = readCommon(file);
  info.checksBounds = false;
  info.staticLaunch = std::move(launch);
  return info;
}

} // namespace pw::oplib
