#include "oplib/package/Catalog.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::oplib {
namespace {

constexpr const char *kLastGroup = "ops_legacy";

// The empty group comes first.
std::vector<std::string> groupsOf(const Package &package, StringRef soc) {
  std::vector<std::string> groups{""};
  if (package.isBuiltIn)
    for (const Path &entry : entriesOf(package.configFolder(soc)))
      if (entry.extension() != ".json")
        groups.push_back(entry.filename());
  if (std::erase(groups, kLastGroup) > 0)
    groups.emplace_back(kLastGroup);
  return groups;
}

// Users also give the function's name, as aclnnSoftmax for SoftmaxV2. Empty if nothing is near.
std::string nearestOperator(const Catalog &catalog, StringRef name) {
  constexpr unsigned kLikelySlips = 2;
  StringRef wanted = name;
  wanted.consume_front("aclnn");
  std::string nearest;
  unsigned least = UINT_MAX;
  for (const std::string &other : catalog.opsInfo.operatorNames()) {
    const unsigned distance = wanted.edit_distance_insensitive(other);
    const bool isPart = wanted.size() > kLikelySlips && StringRef(other).contains_insensitive(wanted);
    if (other != name && distance < least && (distance <= kLikelySlips || isPart)) {
      nearest = other;
      least = distance;
    }
  }
  return nearest;
}

std::string describeAbsence(const Catalog &catalog, StringRef name) {
  const auto roots = llvm::map_range(catalog.packages, [](const Package &package) { return package.root.string(); });
  std::string message = "no package has a binary config of " + name.str() + " for " + catalog.soc +
                        "; searched: " + (catalog.packages.empty() ? "none" : llvm::join(roots, ", "));
  if (const std::string nearest = nearestOperator(catalog, name); !nearest.empty())
    return message + "; the nearest operator is " + nearest;
  return message + "; name the operator's package in ASCEND_CUSTOM_OPP_PATH";
}

} // namespace

Catalog::Catalog(const Roots &roots, std::string soc, CoreCounts cores, std::function<void(StringRef)> warn)
    : soc(std::move(soc)), cores(cores), packages(findPackages(roots)), opsInfo(packages, this->soc),
      staticFolder(roots.system() / "static_kernel/ai_core"), warn(std::move(warn)) {}

std::vector<Catalog::ConfigFile> Catalog::configFilesOf(const Package &package, StringRef operatorName) const {
  std::vector<std::string> stems = fileStemsOf(operatorName);
  if (const std::optional<StringRef> opFile = opsInfo.opFileOf(operatorName))
    stems.insert(stems.begin(), opFile->trim().str());
  std::vector<ConfigFile> files;
  for (const std::string &group : groupsOf(package, soc))
    for (const std::string &stem : stems)
      if (Path path = package.configFolder(soc) / group / (stem + ".json");
          std::ranges::count(files, path, &ConfigFile::path) == 0 && isPresent(path))
        files.push_back({std::move(path), group});
  return files;
}

StaticKernels Catalog::loadStaticKernels(StringRef operatorName) {
  try {
    const Path path = staticFolder / "config" / soc / "binary_info_config.json";
    if (!std::exchange(hasReadStaticIndex, true) && isPresent(path))
      staticIndex.emplace(path, ACLNN_ERR_INNER);
    if (staticIndex)
      return {(*staticIndex)[operatorName], staticFolder};
  } catch (const Failure &failure) {
    warn(failure.what() + std::string("; its static kernels are not used"));
  }
  return {};
}

Operator Catalog::load(StringRef operatorName) {
  Operator found{.staticKernels = loadStaticKernels(operatorName)};
  for (const Package &package : packages)
    for (const ConfigFile &file : configFilesOf(package, operatorName)) {
      try {
        found.selector.emplace(readBinaryConfig(file.path, package.kernelFolder, file.group));
      } catch (const Failure &failure) {
        found.passedOver.push_back(failure);
        continue;
      }
      found.package = &package;
      for (const Failure &failure : found.passedOver)
        warn(failure.what() + ("; " + file.path.string()) + " is used in its place");
      return found;
    }
  return found;
}

const Operator &Catalog::find(StringRef operatorName) {
  const std::scoped_lock lock(mutex);
  const auto known = operators.find(operatorName);
  return known != operators.end() ? known->second : operators.emplace(operatorName, load(operatorName)).first->second;
}

const KernelInfo &Catalog::kernelAt(const Path &path, KernelInfo (*read)(const Path &)) {
  const std::scoped_lock lock(mutex);
  const auto known = kernels.find(path);
  return known != kernels.end() ? known->second : kernels.emplace(path, read(path)).first->second;
}

Choice Catalog::choose(const Call &call, llvm::function_ref<std::optional<std::string>(const Package &)> keyRestOf) {
  const Operator &found = find(call.operatorName);
  if (const std::optional<Path> path = found.staticKernels.find(call, cores)) {
    const KernelInfo &kernel = kernelAt(*path, readStaticKernelInfo);
    return {&kernel, {.foldsLists = kernel.staticLaunch && kernel.staticLaunch->foldsLists}};
  }
  if (!found.selector && !found.passedOver.empty())
    throw Failure(found.passedOver.front());
  if (!found.selector)
    throw Failure(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, describeAbsence(*this, call.operatorName));
  const bool asks = keyRestOf && found.selector->usesSimplifiedKeys();
  const BinaryEntry &entry = found.selector->select(call, asks ? keyRestOf(*found.package) : std::nullopt);
  return {&kernelAt(entry.kernelJson, readKernelInfo), entry.modes, found.package, &entry};
}

} // namespace pw::oplib
