#include "check/Check.h"
#include "cli/CheckKernel.h"
#include "cli/Commands.h"
#include "cli/CompileForFindings.h"
#include "cli/Files.h"
#include "cli/KernelFlags.h"
#include "cli/Verdict.h"
#include "cli/Version.h"
#include "report/Sarif.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace pw {
namespace {

namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;

// False, after a message, when a folder cannot be listed or has no kernels.
bool addKernelsUnder(const std::string &folder, std::vector<std::string> &files) {
  std::vector<std::string> found;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error, /*follow_symlinks=*/false), end; entry != end && !error;
       entry.increment(error))
    if (llvm::is_contained({".pto", ".mlir"}, llvm::sys::path::extension(entry->path())) &&
        fs::is_regular_file(entry->path()))
      found.push_back(entry->path());
  llvm::sort(found);
  llvm::append_range(files, found);
  return !reportFileError(folder, error || !found.empty()
                                      ? llvm::errorCodeToError(error)
                                      : llvm::createStringError("no .pto or .mlir files are in this folder"));
}

// Empty, after a message, when the file cannot be read.
std::optional<std::vector<Finding>> checkFile(StringRef path, const PipelineOptions &options) {
  Kernel kernel;
  std::optional<std::vector<Finding>> findings = compileForFindings(kernel, path, options);
  if (!findings)
    return std::nullopt;
  addCheckerFindings(kernel, options, *findings);
  printFindings(*findings, kernel);
  return findings;
}

} // namespace

int checkCommand(const char *name, Arguments arguments) {
  KernelFlags flags(KernelFlags::Inputs::Many);
  cl::opt<std::string> json("json", cl::desc("Write the verdict and the findings as JSON"), cl::value_desc("FILE"),
                            cl::cat(flagCategory()));
  cl::opt<std::string> sarif("sarif", cl::desc("Write the findings as SARIF"), cl::value_desc("FILE"),
                             cl::cat(flagCategory()));
  cl::opt<bool> requireProof("require-proof", cl::desc("Exit with 1 on an unknown verdict too"),
                             cl::cat(flagCategory()));
  const std::optional<PipelineOptions> options = flags.parse(
      name, "Compiles kernels as the flags say, and proves their sync or shows the inputs that break it.", arguments);
  if (!options)
    return kExitCannotStart;
  std::vector<std::string> files;
  for (const std::string &path : flags.inputPaths()) {
    if (!fs::is_directory(path))
      files.push_back(path);
    else if (!addKernelsUnder(path, files))
      return kExitCannotStart;
  }
  if (llvm::any_of(files, [&](StringRef file) { return refuseToReplace(file, json) || refuseToReplace(file, sarif); }))
    return kExitCannotStart;

  // Stdout may be taken by a report.
  llvm::raw_ostream &summary = json == "-" || sarif == "-" ? llvm::errs() : llvm::outs();
  std::vector<Finding> all;
  llvm::json::Array verdicts;
  std::map<Verdict, int> counts;
  int unread = 0;
  for (const std::string &file : files) {
    const std::optional<std::vector<Finding>> findings = checkFile(file, *options);
    if (!findings) {
      ++unread;
      continue;
    }
    const Verdict verdict = verdictOf(*findings);
    summary << file << ": " << nameOf(verdict) << '\n';
    summary.flush();
    ++counts[verdict];
    verdicts.push_back(llvm::json::Object{{"file", jsonText(file)}, {"verdict", jsonText(nameOf(verdict))}});
    llvm::append_range(all, *findings);
  }
  if (files.size() > 1)
    summary << files.size() << " files: " << counts[Verdict::Proved] << " proved, " << counts[Verdict::Faulty]
            << " faulty, " << counts[Verdict::Unknown] << " unknown"
            << (unread > 0 ? ", " + std::to_string(unread) + " not read\n" : "\n");
  summary.flush();
  // A report would speak for files that were never judged.
  if (unread > 0)
    return kExitCannotStart;

  llvm::json::Object report = jsonOf(nameOf(verdictOf(all)), all);
  report["files"] = std::move(verdicts);
  if (!writeJson(json, std::move(report)) || !writeJson(sarif, sarifOf(all, versionLine())))
    return kExitCannotStart;
  return requireProof && verdictOf(all) == Verdict::Unknown ? kExitKernelHasErrors : exitStatusOf(all);
}

} // namespace pw
