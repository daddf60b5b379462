#include "cli/pipewright/Cc.h"

#include "cli/Commands.h"
#include "cli/Kernel.h"
#include "cli/KernelFlags.h"
#include "launchable/Launchable.h"

namespace pw {
namespace {

namespace cl = llvm::cl;

constexpr StringRef kUsage = R"(usage: pipewright cc SOURCES... [flags] -o OUT

Builds C++ and .pto kernels, with their host program, for the virtual NPU.

  -o FILE                  The output; by default a.out, or NAME.o with -c
  -c                       Make an object of each source
  -shared                  Make a shared object, which aclrtBinaryLoadFromFile also takes
  --pto-arch a2|a3|a5      The chip; by default that of the .pto sources, or else a3
  --cores vector|cube|mix  Where the kernels run that do not say; by default their code decides
  --compiler PROGRAM       The host's clang++ or g++; also PIPEWRIGHT_CXX
  -v                       Print the commands

The flags of `pipewright compile`, such as --enable-insert-sync, apply to .pto sources.
All other flags, such as -D, -I, -O, -g and -l, go to the host's compiler.
)";

unsigned wordsOfPtoasFlag(StringRef name) {
  const cl::Option *option = cl::getRegisteredOptions().lookup(name);
  if (!option || !llvm::is_contained(option->Categories, &flagCategory()))
    return 0;
  return option->getValueExpectedFlag() == cl::ValueRequired ? 2 : 1;
}

} // namespace

int withCompilerFlags(const char *name, Arguments arguments, StringRef usage, ArrayRef<const char *> usualPtoasFlags,
                      llvm::function_ref<int(const cc::CommandLine &, cc::PtoCompiler)> build) {
  KernelFlags flags;
  llvm::Expected<cc::CommandLine> line = cc::parseCommandLine({arguments.data(), arguments.size()}, wordsOfPtoasFlag);
  if (!line) {
    llvm::errs() << name << ": error: " << llvm::toString(line.takeError()) << '\n';
    return 2;
  }
  if (line->wantsHelp) {
    llvm::outs() << usage;
    return 0;
  }
  const auto ptoasWords = llvm::map_to_vector(line->ptoas, [](const std::string &word) { return word.c_str(); });
  const std::optional<PipelineOptions> options =
      flags.parse(name, "", ptoasWords.empty() ? usualPtoasFlags : ptoasWords);
  if (!options)
    return 2;
  return build(*line, [&](StringRef path, std::optional<Arch> arch) -> std::optional<cc::PrintedKernels> {
    Kernel kernel;
    std::string text;
    llvm::raw_string_ostream out(text);
    if (!kernel.read(path, arch) || failed(runPipeline(*kernel.module, *options)) ||
        failed(printLaunchable(*kernel.module, out)))
      return std::nullopt;
    return cc::PrintedKernels{text, archOf(*kernel.module)};
  });
}

int ccCommand(const char *name, Arguments arguments) {
  return withCompilerFlags(name, arguments, kUsage, {}, cc::drive);
}

} // namespace pw
