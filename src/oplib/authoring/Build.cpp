#include "oplib/authoring/Build.h"

#include "oplib/authoring/AclnnSource.h"
#include "oplib/authoring/PackageFiles.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <map>

namespace pw::oplib {
namespace {

namespace fs = std::filesystem;

constexpr StringRef kDescriber = R"(int pwDescribeOperators(const char *library, const char *output);
int main(int count, char **words) { return count == 3 ? pwDescribeOperators(words[1], words[2]) : 2; }
)";

struct Sources {
  cc::Words host;
  std::vector<Path> others;
};

void collect(const Path &folder, bool isHosts, Sources &sources) {
  for (const Path &entry : entriesOf(folder)) {
    if (fs::is_directory(fs::symlink_status(entry))) {
      if (!entry.filename().native().starts_with("build"))
        collect(entry, isHosts || entry.filename() == "op_host", sources);
      continue;
    }
    const std::optional<cc::Language> language = cc::languageOf(entry.native());
    if (language && language != cc::Language::Pto && (isHosts || entry.stem().native().ends_with("_host")))
      sources.host.push_back(entry);
    else if (language)
      sources.others.push_back(entry);
  }
}

Sources sourcesOf(const Path &project) {
  Sources sources;
  collect(fs::path(".") / project, /*isHosts=*/false, sources);
  if (sources.host.empty())
    throw Failure(kCannotStart, project.string() + ": expected an operator project, with host code in op_host/ or in "
                                                   "NAME_host.cpp; `pipewright op new` makes one");
  return sources;
}

Path kernelSourceOf(const Definition &definition, const Sources &sources) {
  const std::string name = snakeCaseOf(definition.name);
  std::vector<std::string> found;
  for (const Path &file : sources.others)
    if (file.stem() == name || file.stem() == name + "_kernel")
      found.push_back(file.lexically_normal());
  if (found.size() != 1)
    throw Failure(kFaultyProject,
                  llvm::formatv("{0} needs one kernel, in op_kernel/{1}.cpp or {1}.pto, but has {2}", definition.name,
                                name, found.empty() ? "none" : llvm::join(found, " and ")));
  return found.front();
}

void requireReplaceable(const Path &target) {
  if (isPresent(target) && !isPresent(target / kManifestName.str()) &&
      !(fs::is_directory(target) && fs::is_empty(target)))
    throw Failure(kCannotStart,
                  target.string() + ": this is no package of `pipewright op build`, so it is not replaced");
}

// `make` fills a folder beside the target, which then takes its place.
void produce(const Path &given, llvm::function_ref<void(const Path &)> make) {
  const Path full = fs::weakly_canonical(fs::absolute(given));
  const Path target = full.has_filename() ? full : full.parent_path();
  requireReplaceable(target);
  fs::create_directories(target.parent_path());
  llvm::SmallString<256> name;
  require(llvm::errorCodeToError(
      llvm::sys::fs::createUniqueDirectory((target.parent_path() / ".pipewright-op").native(), name)));
  const Path stage = name.str().str();
  const llvm::scope_exit cleanUp([&] {
    std::error_code ignored;
    fs::remove_all(stage, ignored);
  });
  make(stage / "new");
  if (isPresent(target))
    fs::rename(target, stage / "old");
  fs::rename(stage / "new", target);
}

void writeKernels(Workshop &workshop, const Package &package, ArrayRef<Definition> definitions,
                  const Sources &sources) {
  std::map<std::string, llvm::json::Object> opsInfoBySoc;
  for (const Definition &definition : definitions) {
    std::map<Arch, std::vector<KernelBinary>> byArch;
    for (const std::string &soc : definition.socs) {
      // A chip that has no model runs kernels as A3 does.
      const Arch arch = architectureOf(soc) == kArchA5 ? Arch::A5 : Arch::A3;
      if (!byArch.contains(arch))
        byArch[arch] = buildKernel(workshop, definition, kernelSourceOf(definition, sources), arch);
      writeOperator(package, soc, definition, byArch[arch]);
      opsInfoBySoc[soc][definition.name] = definition.opsInfo;
    }
  }
  for (auto &[soc, opsInfo] : opsInfoBySoc)
    writeJson(package.opsInfoFolder(soc) / ("aic-" + soc + "-ops-info.json"), std::move(opsInfo));
}

void writeAclnnFunctions(Workshop &workshop, const Path &root, ArrayRef<Definition> definitions) {
  std::string source;
  for (const Definition &definition : definitions) {
    writeText(root / "op_api/include" / ("aclnn_" + snakeCaseOf(definition.name) + ".h"), aclnnHeaderOf(definition));
    source += aclnnSourceOf(definition);
  }
  workshop.compileSharedObject({workshop.writeScratch(".c", source)}, root / "op_api/lib/libcust_opapi.so");
}

} // namespace

std::vector<std::string> buildPackage(const BuildOptions &options, Workshop &workshop) {
  const Sources sources = sourcesOf(options.project);
  std::vector<std::string> names;
  produce(options.output, [&](const Path &root) {
    const Package package{"", root};
    const Path library = package.tilingFolder() / "libcust_opmaster_rt2.0.so";
    cc::Words words = sources.host;
    words.emplace_back("-fvisibility=hidden");
    workshop.compileSharedObject(words, library);
    const std::vector<Definition> definitions =
        readDefinitions(workshop.runProgram({workshop.writeScratch(".c", kDescriber)}, {library}));
    if (definitions.empty())
      throw Failure(kFaultyProject, options.project.string() + ": the host code defines no operator; add OP_ADD(...)");
    writeKernels(workshop, package, definitions, sources);
    if (options.writesAclnnFunctions)
      writeAclnnFunctions(workshop, root, definitions);
    std::ranges::transform(definitions, std::back_inserter(names), &Definition::name);
    writeJson(root / kManifestName.str(), llvm::json::Object{{"formatVersion", kPackageFormat}, {"operators", names}});
  });
  return names;
}

void installPackage(const Path &package, const Path &opp, const std::string &vendor) {
  const Path config = opp / "vendors/config.ini";
  const std::string text = withVendorFirst(config, vendor);
  if (const Path target = opp / "vendors" / vendor; !isPresent(target) || !fs::equivalent(package, target))
    produce(target, [&](const Path &root) { fs::copy(package, root, fs::copy_options::recursive); });
  writeText(config, text);
}

} // namespace pw::oplib
