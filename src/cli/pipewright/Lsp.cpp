#include "cli/Commands.h"
#include "cli/KernelFlags.h"
#include "cli/Verdict.h"
#include "lsp/Server.h"

namespace pw {

namespace cl = llvm::cl;

int lspCommand(const char *name, Arguments arguments) {
  KernelFlags flags(KernelFlags::Inputs::None);
  // Some editors add it.
  cl::opt<bool> stdio("stdio", cl::desc("Speak on stdin and stdout, as by default"), cl::cat(flagCategory()));
  std::optional<PipelineOptions> options = flags.parse(
      name, "Serves an editor through the Language Server Protocol. The flags say how to compile its files.",
      arguments);
  if (!options)
    return kExitCannotStart;
  options->infersLevel = true;
  // It leaves alone the functions that have flags, and those are the ones to check.
  if (options->sync.mode == SyncMode::AsWritten) {
    options->sync.mode = SyncMode::Automatic;
    options->sync.warnsOfOwnFlags = false;
  }
  return succeeded(lsp::serve(*options)) ? 0 : 1;
}

} // namespace pw
