#include "cli/Commands.h"
#include "cli/CompileForFindings.h"
#include "cli/Files.h"
#include "cli/KernelFlags.h"
#include "cli/Verdict.h"
#include "cli/pipewright/ProfileOutputs.h"
#include "cli/pipewright/ProgressLine.h"
#include "device/Limits.h"
#include "profile/TimingReport.h"
#include "simulate/Simulation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <malloc.h>

namespace pw {
namespace {

namespace cl = llvm::cl;

using device::kDefaultStepLimit;
using device::kMaxBlocks;

constexpr int kSpareHeapBytes = 16 << 20;

struct RunFlags {
  cl::cat category{flagCategory()};
  cl::opt<std::string> entry{"entry", cl::desc("The function to run, if the file has several kernels"),
                             cl::value_desc("NAME"), category};
  cl::opt<unsigned> blocks{"block-dim", cl::desc("The number of blocks; by default 1"), cl::value_desc("N"),
                           cl::init(1), category};
  cl::opt<unsigned> ranks{"ranks", cl::desc("Run on this many devices, which can reach each other's buffers"),
                          cl::value_desc("N"), category};
  cl::list<std::string> arguments{"arg", cl::desc("A parameter, by position or name"),
                                  cl::value_desc("I=NUMBER|FILE.npy|FILE.bin"), category};
  cl::opt<std::string> scalars{"scalars", cl::desc("The scalar parameters in order"), cl::value_desc("A,B"), category};
  cl::opt<uint64_t> seed{"seed", cl::desc("Chooses the floats of buffers that are not given"), cl::value_desc("N"),
                         category};
  cl::opt<std::string> out{"out", cl::desc("Write each pointer argument afterwards, as DIR/argI.npy"),
                           cl::value_desc("DIR"), category};
  cl::opt<std::string> json{"json", cl::desc("Write the verdict and the findings as JSON"), cl::value_desc("FILE"),
                            category};
  ProfileOutputs profile;
  cl::opt<bool> noSanitize{"no-sanitize", cl::desc("Do not look for races, undefined bytes or stale cache lines"),
                           category};
  cl::opt<uint64_t> stepLimit{"step-limit", cl::desc("Stop after this many steps; 0 for no limit"), cl::value_desc("N"),
                              cl::init(kDefaultStepLimit), category};
  cl::opt<unsigned> threads{"threads", cl::desc("Host threads for large matmuls; no result depends on it"),
                            cl::value_desc("N"), category};
  cl::opt<bool> auditEffects{"audit-effects", cl::desc("Hold each instruction against its record"), cl::Hidden,
                             category};

  std::optional<unsigned> rankCount() const {
    return ranks.getNumOccurrences() == 0 ? std::nullopt : std::optional<unsigned>(ranks);
  }
};

class Run {
public:
  Run(const char *command, const RunFlags &flags, StringRef kernelPath)
      : command(command), flags(flags), inputs{kernelPath.str()} {
    for (const StringRef argument : flags.arguments)
      inputs.push_back(argument.split('=').second.str());
  }

  int start(const PipelineOptions &options);

private:
  bool refuses(const Twine &what, llvm::Error error) const;
  bool replacesInput(StringRef output) const;
  std::string folderOf(unsigned rank) const;
  std::string outputOf(unsigned rank, unsigned position) const;
  bool bind(interp::Ranks &ranks);
  bool prepareOutputs(unsigned rank, const interp::Parameters &parameters) const;
  bool writeOutputs(unsigned rank, const interp::Parameters &parameters) const;
  int execute(const PipelineOptions &options);
  int conclude(const timing::Summary &timing = {});

  const char *command;
  const RunFlags &flags;
  std::vector<std::string> inputs;
  Kernel kernel;
  std::vector<Finding> findings;
  timing::Timeline timeline;
};

// Prints the error, if there is one.
bool Run::refuses(const Twine &what, llvm::Error error) const {
  return error && reportFileError(command, llvm::createStringError(what + llvm::toString(std::move(error))));
}

bool Run::replacesInput(StringRef output) const {
  return llvm::any_of(inputs, [&](StringRef input) { return refuseToReplace(input, output); });
}

std::string Run::folderOf(unsigned rank) const {
  SmallString<128> path(flags.out);
  if (flags.rankCount())
    llvm::sys::path::append(path, "rank" + Twine(rank));
  return std::string(path);
}

std::string Run::outputOf(unsigned rank, unsigned position) const {
  SmallString<128> path(folderOf(rank));
  llvm::sys::path::append(path, "arg" + Twine(position) + ".npy");
  return std::string(path);
}

bool Run::bind(interp::Ranks &ranks) {
  for (const StringRef argument : flags.arguments) {
    const auto [key, value] = argument.split('=');
    if (refuses("--arg " + argument + ": ", value.empty()
                                                ? llvm::createStringError("expected I=NUMBER, I=FILE.npy or I=FILE.bin")
                                                : ranks.set(key, value)))
      return false;
  }
  llvm::append_range(inputs, ranks.filesRead());
  return !replacesInput(flags.json) && !refuses("--scalars: ", ranks.setScalars(flags.scalars)) &&
         !refuses("", ranks.setDefaults(flags.seed));
}

// Before the run, which may be long.
bool Run::prepareOutputs(unsigned rank, const interp::Parameters &parameters) const {
  if (flags.out.empty())
    return true;
  for (const unsigned position : llvm::make_first_range(parameters.tensors()))
    if (replacesInput(outputOf(rank, position)))
      return false;
  const std::string folder = folderOf(rank);
  std::error_code error = llvm::sys::fs::create_directories(folder);
  if (!error && !llvm::sys::fs::is_directory(folder))
    error = std::make_error_code(std::errc::not_a_directory);
  return !reportFileError(folder, llvm::errorCodeToError(error));
}

bool Run::writeOutputs(unsigned rank, const interp::Parameters &parameters) const {
  return flags.out.empty() || llvm::all_of(parameters.tensors(), [&](const auto &entry) {
           const auto &[position, tensor] = entry;
           const std::string path = outputOf(rank, position);
           const std::span<const std::byte> bytes = tensor.contents();
           return !reportFileError(path, writeWhole(path, npyHeader(tensor.element, tensor.shape()),
                                                    {reinterpret_cast<const char *>(bytes.data()), bytes.size()}));
         });
}

int Run::conclude(const timing::Summary &timing) {
  printFindings(findings, kernel);
  llvm::json::Object report = runReportOf(findings, timing);
  if (timing.isComplete && !hasErrors(findings))
    printTiming(timing, llvm::errs());
  const bool hasProfile = flags.profile.write(kernel, report, timeline);
  return writeJson(flags.json, std::move(report)) && hasProfile ? exitStatusOf(findings) : kExitCannotStart;
}

int Run::execute(const PipelineOptions &options) {
  llvm::Expected<interp::Entry> entry = interp::findEntry(*kernel.module, flags.entry);
  if (reportFileError(kernel.name(), entry.takeError()))
    return kExitCannotStart;
  ProgressLine progress;
  Simulation simulation(*kernel.module, *entry,
                        {.blocks = flags.blocks,
                         .ranks = flags.rankCount(),
                         .device = {.sanitize = !flags.noSanitize,
                                    .trustLongVectorOps = options.sync.trustLongVectorOps,
                                    .stepLimit = flags.stepLimit,
                                    .onProgress = [&](const device::Progress &now) { progress.show(now); },
                                    .threads = flags.threads},
                         .auditsEffects = flags.auditEffects});
  interp::Ranks &ranks = simulation.ranks();
  const auto forEachRank = [&](auto step) {
    return llvm::all_of(llvm::seq<unsigned>(ranks.each().size()),
                        [&](unsigned rank) { return (this->*step)(rank, ranks.each()[rank]); });
  };
  if (!bind(ranks) || !forEachRank(&Run::prepareOutputs))
    return kExitCannotStart;

  int status = kExitCannotStart;
  simulation.launch(flags.profile.isWanted() ? &timeline : nullptr,
                    [&](ArrayRef<Finding> seen, const timing::Summary &timing) {
                      progress.wipe();
                      llvm::append_range(findings, seen);
                      status = conclude(timing);
                    });
  return forEachRank(&Run::writeOutputs) ? status : kExitCannotStart;
}

int Run::start(const PipelineOptions &options) {
  if (flags.blocks < 1 || flags.blocks > kMaxBlocks) {
    refuses("--block-dim is 1 to ", llvm::createStringError(Twine(kMaxBlocks)));
    return kExitCannotStart;
  }
  if (const unsigned ranks = flags.rankCount().value_or(1); ranks < 1 || ranks > interp::kMaxRanks) {
    refuses("--ranks is 1 to ", llvm::createStringError(Twine(interp::kMaxRanks)));
    return kExitCannotStart;
  }
  if (flags.rankCount() > 1 && !flags.profile.trace.empty()) {
    refuses("--trace: ", llvm::createStringError("the timing model knows one device, and --ranks asks for several"));
    return kExitCannotStart;
  }
  const StringRef outputs[] = {flags.json, flags.profile.trace, flags.profile.page};
  if (llvm::any_of(outputs, [&](StringRef output) { return replacesInput(output); }) || refuseToShare(outputs))
    return kExitCannotStart;
  std::optional<std::vector<Finding>> compiled = compileForFindings(kernel, inputs.front(), options);
  if (!compiled)
    return kExitCannotStart;
  findings = std::move(*compiled);
  return hasErrors(findings) ? conclude() : execute(options);
}

} // namespace

int runCommand(const char *name, Arguments arguments) {
  KernelFlags kernelFlags;
  RunFlags flags;
  const std::optional<PipelineOptions> options =
      kernelFlags.parse(name, "Compiles PTO IR and runs it on the virtual NPU.", arguments);
  if (!options)
    return kExitCannotStart;
  // Instructions take and free room for whole tiles, and the heap would give it back to the system each time.
  mallopt(M_TOP_PAD, kSpareHeapBytes);
  // The process ends with this command, so the IR is not freed.
  Run &run = *new Run(name, flags, kernelFlags.inputPath());
  llvm::BuryPointer(&run);
  try {
    return run.start(*options);
  } catch (const std::bad_alloc &) {
    llvm::errs() << name << ": error: this machine has not enough memory for the kernel's buffers\n";
    return kExitCannotStart;
  }
}

} // namespace pw
