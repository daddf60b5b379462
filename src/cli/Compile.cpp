#include "check/Check.h"
#include "cli/Commands.h"
#include "cli/Files.h"
#include "cli/Kernel.h"
#include "cli/KernelFlags.h"
#include "cli/PrintIr.h"
#include "cli/Verdict.h"
#include "cli/Version.h"
#include "emit/EmitCpp.h"

#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/Process.h>
#include <mlir/IR/AsmState.h>

namespace pw {
namespace {

namespace cl = llvm::cl;

// The release of ptoas whose language and flags we take.
constexpr StringRef kLanguageLevel = "0.60";

// Packaging scripts want stdout to be exactly the first line; PyPTO keys its cache on both streams.
void printVersion(llvm::raw_ostream &out) {
  const std::string claimed = llvm::sys::Process::GetEnv("PIPEWRIGHT_PTOAS_VERSION").value_or("");
  out << "ptoas " << (claimed.empty() ? kLanguageLevel : claimed) << '\n';
  out.flush();
  llvm::errs() << versionLine() << '\n';
}

} // namespace

int compileCommand(const char *name, Arguments arguments) {
  KernelFlags flags;
  cl::opt<std::string> output("o", cl::desc("The output file; by default stdout"), cl::value_desc("FILE"),
                              cl::init("-"), cl::cat(flagCategory()));
  cl::opt<bool> emitIr("emit-pto-ir", cl::desc("Print the IR after planning and sync instead of C++"),
                       cl::cat(flagCategory()));
  cl::opt<bool> verifySync("verify-sync", cl::desc("Run the checker on the result, and fail if it is faulty"),
                           cl::cat(flagCategory()));
  registerAsmPrinterCLOptions();
  cl::SetVersionPrinter(printVersion);
  const std::optional<PipelineOptions> options = flags.parse(name, "Compiles PTO IR to C++ for pto-isa.", arguments);
  if (!options)
    return 1;
  if (refuseToReplace(flags.inputPath(), output))
    return 1;

  // The process ends with this command, and freeing the IR would be a tenth of its time.
  Kernel &kernel = *new Kernel;
  llvm::BuryPointer(&kernel);
  if (!kernel.read(flags.inputPath(), options->arch) || failed(runPipeline(*kernel.module, *options)))
    return 1;
  const bool verifiesByDefault = llvm::sys::Process::GetEnv("PIPEWRIGHT_VERIFY_SYNC") == "1";
  if (verifySync.getNumOccurrences() > 0 ? verifySync
                                         : verifiesByDefault && options->sync.mode != SyncMode::AsWritten) {
    const std::vector<Finding> findings =
        checkSync(*kernel.module, {.trustLongVectorOps = options->sync.trustLongVectorOps});
    printFindings(findings, kernel);
    if (hasErrors(findings))
      return 1;
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  if (emitIr)
    printIr(*kernel.module, out);
  else if (failed(emitCpp(*kernel.module, archOf(*kernel.module), out, options->tracesAddPtr)))
    return 1;
  return reportFileError(output, writeWhole(output, text)) ? 1 : 0;
}

} // namespace pw
