#include "oplib/package/Packages.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>

#include <sys/utsname.h>

namespace pw::oplib {
namespace {

constexpr int kUnreadable = ACLNN_ERR_INNER_LOAD_JSON_FAILED;

void checkFormat(const Package &package) {
  if (!isPresent(package.root / kManifestName.str()))
    return;
  const JsonFile manifest(package.root / kManifestName.str(), kUnreadable);
  const Field version = manifest["formatVersion"];
  if (version.count() > kPackageFormat)
    version.fail("is " + llvm::Twine(version.count()) + ", but this release of Pipewright reads formats up to " +
                 llvm::Twine(kPackageFormat));
}

// The part of the text after the `=` of its priority line. Nothing if it has only comments.
std::optional<StringRef> vendorListIn(StringRef text, const Path &configFile) {
  llvm::SmallVector<StringRef> lines;
  llvm::SplitString(text, lines, "\r\n");
  bool hasSettings = false;
  for (const StringRef whole : lines) {
    const StringRef line = whole.take_until([](char c) { return c == '#' || c == ';'; }).trim();
    hasSettings |= !line.empty();
    if (line.contains('=') && line.split('=').first.contains_insensitive("priority"))
      return line.drop_front(line.find('=') + 1);
  }
  if (hasSettings)
    throw Failure(kUnreadable, configFile.string() + ": expected a line such as 'load_priority=first,second'");
  return std::nullopt;
}

std::vector<StringRef> namesIn(StringRef list) {
  std::vector<StringRef> names;
  for (const StringRef word : llvm::split(list, ','))
    if (const StringRef name = word.trim(" \t\"'"); !name.empty())
      names.push_back(name);
  return names;
}

} // namespace

Path Package::tilingFolder() const {
  utsname host{};
  uname(&host);
  return implementationFolder() / "op_tiling/lib/linux" / host.machine;
}

Roots Roots::fromEnvironment(Path shipped) {
  const auto variable = [](StringRef name) { return llvm::sys::Process::GetEnv(name).value_or(""); };
  return {variable("ASCEND_CUSTOM_OPP_PATH"), variable("ASCEND_OPP_PATH"), variable("ASCEND_HOME_PATH"),
          std::move(shipped)};
}

Path Roots::system() const {
  if (!home.empty() && isPresent(home / "opp_latest"))
    return home / "opp_latest";
  return opp.empty() ? shipped : opp;
}

std::string withVendorFirst(const Path &configFile, StringRef vendor) {
  const std::string text = isPresent(configFile) ? readText(configFile, kUnreadable) : "";
  const std::optional<StringRef> list = vendorListIn(text, configFile);
  if (!list)
    return text + (text.empty() || text.ends_with('\n') ? "" : "\n") + "load_priority=" + vendor.str() + "\n";
  std::vector<StringRef> names = namesIn(*list);
  std::erase(names, vendor);
  names.insert(names.begin(), vendor);
  return std::string(text).replace(list->data() - text.data(), list->size(), llvm::join(names, ","));
}

std::vector<Package> vendorsUnder(const Path &opp) {
  const Path folder = opp / "vendors";
  std::vector<Package> vendors;
  const Path config = folder / "config.ini";
  const std::string text = isPresent(config) ? readText(config, kUnreadable) : "";
  for (const StringRef name : namesIn(vendorListIn(text, config).value_or("")))
    if (isPresent(folder / name.str()))
      vendors.push_back({name.str(), folder / name.str()});
  return vendors;
}

std::vector<Package> findPackages(const Roots &roots) {
  const Path system = roots.system();
  if (roots.opp.empty() && !isPresent(system))
    throw Failure(ACLNN_ERR_INNER_OPP_PATH_NOT_FOUND,
                  "ASCEND_OPP_PATH is not set, and the built-in operators are not in " + system.string());
  std::vector<Package> candidates;
  if (roots.usesDebugKernels)
    candidates.push_back({"debug_kernel", system / "debug_kernel", true, system / "debug_kernel"});
  for (const StringRef entry : llvm::split(roots.customPaths, ':'))
    if (const Path root = entry.rtrim('/').str(); !root.empty())
      candidates.push_back({root.filename(), root});
  if (const Path &opp = roots.opp.empty() ? roots.shipped : roots.opp; !opp.empty())
    llvm::append_range(candidates, vendorsUnder(opp));
  for (const Path &root : {system, roots.shipped})
    if (!root.empty())
      candidates.push_back({"built-in", root / "built-in", true});

  std::vector<Package> packages;
  for (Package &package : candidates) {
    if (!isPresent(package.root) || std::ranges::count(packages, package.root, &Package::root) > 0)
      continue;
    checkFormat(package);
    packages.push_back(std::move(package));
  }
  return packages;
}

} // namespace pw::oplib
