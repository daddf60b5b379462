#include "cli/KernelFlags.h"

#include "cli/ForeignFlags.h"
#include "cli/Stage.h"
#include "target/Pipe.h"

namespace pw {

namespace cl = llvm::cl;
using llvm::createStringError;

cl::OptionCategory &flagCategory() {
  static cl::OptionCategory category("Flags");
  return category;
}

struct KernelFlags::Values {
  llvm::Error readTarget(PipelineOptions &options) const;
  llvm::Error readPlanning(PipelineOptions &options) const;
  llvm::Error readSync(PipelineOptions &options) const;

  cl::cat category{flagCategory()};
  cl::opt<std::string> arch{"pto-arch", cl::desc("The chip; by default the module's pto.target_arch, or else a3"),
                            cl::value_desc("a2|a3|a5"), category};
  cl::opt<std::string> backend{"pto-backend", cl::desc("The back end"), cl::value_desc("emitc"), cl::init("emitc"),
                               category};

  cl::opt<bool> keepsLayouts{"disable-infer-layout", cl::desc("Take a tensor view that states no layout to be nd"),
                             category};

  cl::opt<std::string> level{"pto-level",
                             cl::desc("Below level3, as by default, plan addresses; at level3 the input has them"),
                             cl::value_desc("level1|level2|level3"), cl::init("level2"), category};
  cl::opt<std::string> planner{"plan-memory-impl", cl::desc("modern turns on --plan-memory-order-by-size"),
                               cl::value_desc("legacy|modern"), cl::init("legacy"), category};
  cl::opt<bool> largestFirst{"plan-memory-order-by-size", cl::desc("Give the largest tiles the lowest addresses"),
                             category};

  cl::opt<bool> insertSync{"enable-insert-sync", cl::desc("Insert the flags and barriers that the kernel needs"),
                           category};
  cl::opt<bool> graphSolver{"enable-graph-sync-solver", cl::desc("The same as --enable-insert-sync"), category};
  cl::opt<bool> bufferIds{"enable-bufid_sync", cl::desc("On a5, order tiles with get_buf and rls_buf"), category};
  cl::opt<bool> barrierEverywhere{"enable-inject-barrier-all-sync",
                                  cl::desc("Insert a full barrier before every instruction"), category};
  cl::opt<bool> trustLongVectorOps{
      "trust-long-vector-ops", cl::desc("On a3, need no vector barrier after an op of 16 repeats or more"), category};
  cl::opt<unsigned> eventIds{"graph-sync-solver-event-id-max",
                             cl::desc("Use at most this many event ids for each pair of pipes"),
                             cl::init(kEventIdCount), category};
  cl::opt<unsigned> syncTrace{"pto-insert-sync-debug", cl::desc("Describe the sync on stderr, in this much detail"),
                              cl::value_desc("0..3"), category};
  cl::opt<bool> tracesBufferIds{"enable-bufid-sync-debug", cl::desc("The same as --pto-insert-sync-debug=2"), category};

  cl::opt<bool> tracesAddPtr{"emit-addptr-trace", cl::desc("Put a comment after each pto.addptr in the C++"), category};

  ForeignFlags foreign;
};

llvm::Error KernelFlags::Values::readTarget(PipelineOptions &options) const {
  if (arch.getNumOccurrences() > 0) {
    const std::string name = StringRef(arch).lower();
    if (name != "a2" && name != "a3" && name != "a5")
      return createStringError("--pto-arch is a2, a3 or a5, not '" + arch + "'");
    options.arch = name == "a5" ? Arch::A5 : Arch::A3;
  }
  if (StringRef(backend).equals_insensitive("vpto"))
    return createStringError(kNoVpto);
  if (!StringRef(backend).equals_insensitive("emitc"))
    return createStringError("--pto-backend is emitc, not '" + backend + "'");
  options.overridesBackend = backend.getNumOccurrences() > 0;
  return llvm::Error::success();
}

llvm::Error KernelFlags::Values::readPlanning(PipelineOptions &options) const {
  const std::string levelName = StringRef(level).lower();
  if (levelName != "level1" && levelName != "level2" && levelName != "level3")
    return createStringError("--pto-level is level1, level2 or level3, not '" + level + "'");
  options.level = levelName.back() - '0';
  options.legalize.infersLayouts = !keepsLayouts;
  if (planner != "legacy" && planner != "modern")
    return createStringError("--plan-memory-impl is legacy or modern, not '" + planner + "'");
  options.largestFirst = largestFirst.getNumOccurrences() > 0 ? largestFirst : planner == "modern";
  return llvm::Error::success();
}

llvm::Error KernelFlags::Values::readSync(PipelineOptions &options) const {
  const cl::Option *chosen = nullptr;
  for (const auto &[flag, mode] : {std::pair{&insertSync, SyncMode::Automatic},
                                   {&graphSolver, SyncMode::Automatic},
                                   {&bufferIds, SyncMode::BufferIds},
                                   {&barrierEverywhere, SyncMode::BarrierEverywhere}}) {
    if (!*flag)
      continue;
    if (chosen)
      return createStringError("--" + chosen->ArgStr + " and --" + flag->ArgStr + " exclude each other");
    chosen = flag;
    options.sync.mode = mode;
  }
  if (eventIds < 1 || eventIds > kEventIdCount)
    return createStringError("--graph-sync-solver-event-id-max is 1 to " + Twine(kEventIdCount));
  if (syncTrace > 3)
    return createStringError("--pto-insert-sync-debug is 0 to 3");
  options.sync.eventIds = eventIds;
  options.sync.trustLongVectorOps = trustLongVectorOps;
  options.syncTraceDetail = std::max(syncTrace.getValue(), tracesBufferIds ? 2U : 0U);
  return llvm::Error::success();
}

static StringRef usageOf(KernelFlags::Inputs count) {
  using enum KernelFlags::Inputs;
  return count == None ? "" : count == One ? "[FILE]" : "[FILE or FOLDER...]";
}

KernelFlags::KernelFlags(Inputs count)
    : count(count), inputs(cl::Positional, cl::desc(usageOf(count)), cl::cat(flagCategory())),
      values(std::make_unique<Values>()) {
  registerStageFlags();
}

KernelFlags::~KernelFlags() = default;

std::optional<PipelineOptions> KernelFlags::parse(const char *command, StringRef overview, Arguments arguments) {
  SmallVector<const char *> words{command};
  llvm::append_range(words, arguments);
  cl::HideUnrelatedOptions(flagCategory());
  if (!cl::ParseCommandLineOptions(static_cast<int>(words.size()), words.data(), overview, &llvm::errs()))
    return std::nullopt;
  const auto refuses = [&](llvm::Error error) {
    if (!error)
      return false;
    llvm::errs() << command << ": error: " << llvm::toString(std::move(error)) << '\n';
    return true;
  };

  if (count == Inputs::None && !inputs.empty()) {
    refuses(createStringError("takes no file, but got '" + inputs[0] + "'"));
    return std::nullopt;
  }
  if (inputs.empty())
    inputs.push_back("-");
  if (count == Inputs::One && inputs.size() > 1) {
    refuses(createStringError("takes one file, but got '" + inputs[0] + "' and '" + inputs[1] + "'"));
    return std::nullopt;
  }
  PipelineOptions options{.tracesAddPtr = values->tracesAddPtr};
  if (refuses(values->readTarget(options)) || refuses(values->readPlanning(options)) ||
      refuses(values->readSync(options)) || refuses(values->foreign.judge(command)))
    return std::nullopt;
  return options;
}

} // namespace pw
