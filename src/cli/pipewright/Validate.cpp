#include "validate/Validate.h"
#include "cli/Commands.h"
#include "cli/KernelFlags.h"
#include "cli/Verdict.h"
#include "device/Limits.h"

#include <llvm/Support/Threading.h>

namespace pw {
namespace {

namespace cl = llvm::cl;

constexpr double kDefaultSeconds = 60;
// A device compiler is slow.
constexpr double kDefaultRunnerSeconds = 600;

struct ValidateFlags {
  using Text = cl::opt<std::string>;
  using Texts = cl::list<std::string>;

  validate::Settings settings() const;

  cl::cat category{flagCategory()};
  Texts filters{"filter", cl::desc("Take only the cases whose names match"), cl::value_desc("REGEX"), category};
  Texts exclusions{"exclude", cl::desc("Leave out the cases whose names match"), cl::value_desc("REGEX"), category};
  Texts skips{"skip", cl::desc("Count these cases as skipped"), cl::value_desc("NAME,GLOB"), cl::CommaSeparated,
              category};
  Texts skipLists{"skip-list", cl::desc("Likewise, with a name and its # reason on each line"), cl::value_desc("FILE"),
                  category};
  Text shard{"shard", cl::desc("Take the I-th of N parts of the cases, from 1"), cl::value_desc("I/N"), category};
  cl::opt<bool> onlyLists{"list", cl::desc("Print the names of the cases, and run none"), category};

  cl::opt<unsigned> jobs{"jobs", cl::desc("Cases at a time; by default one for each processor"), cl::value_desc("N"),
                         category};
  cl::alias shortJobs{"j", cl::desc("The same as --jobs"), cl::aliasopt(jobs), cl::Prefix, cl::NotHidden, category};
  cl::opt<double> timeLimit{"timeout", cl::desc("For each case; by default 60, and 600 for its runner; 0 for none"),
                            cl::value_desc("SECONDS"), category};
  cl::opt<uint64_t> stepLimit{"step-limit", cl::desc("Stop a run after this many steps; 0 for no limit"),
                              cl::value_desc("N"), cl::init(device::kDefaultStepLimit), category};
  cl::opt<bool> requiresProof{"require-proof", cl::desc("Fail a case whose sync the checker cannot prove"), category};

  Text tsv{"tsv", cl::desc("Write the results as the table of PTOAS's board validation"), cl::value_desc("FILE"),
           category};
  Text junit{"junit", cl::desc("Write them as JUnit XML"), cl::value_desc("FILE"), category};
  Text html{"html", cl::desc("Write them as one page"), cl::value_desc("FILE"), category};
  Text json{"json", cl::desc("Write them as JSON, with the findings"), cl::value_desc("FILE"), category};
  Texts baselines{"baseline", cl::desc("Show only what has changed since this TSV, and pass its known failures"),
                  cl::value_desc("FILE"), category};

  Text ptoIsa{"pto-isa", cl::desc("Hold this checkout against the pin, and against what each kernel calls"),
              cl::value_desc("DIR"), category};
  Text exportFolder{"export", cl::desc("Write each case as kernel, launcher, host program and data"),
                    cl::value_desc("DIR"), category};
  Text runner{"runner", cl::desc("Run this shell command in each exported folder, and compare its outputs"),
              cl::value_desc("CMD"), category};
  cl::opt<unsigned> runnerJobs{"runner-jobs", cl::desc("Runners at a time; by default 1"), cl::value_desc("N"),
                               category};
};

validate::Settings ValidateFlags::settings() const {
  const auto seconds = [&](double byDefault) { return timeLimit.getNumOccurrences() > 0 ? timeLimit : byDefault; };
  const auto all = [](const Texts &texts) { return std::vector<std::string>(texts.begin(), texts.end()); };
  return {.selection = {all(filters), all(exclusions), all(skips), all(skipLists), shard},
          .onlyLists = onlyLists,
          .requiresProof = requiresProof,
          .stepLimit = stepLimit,
          .jobs = llvm::hardware_concurrency(jobs).compute_thread_count(),
          .timeLimit = seconds(kDefaultSeconds),
          .reports = {tsv, junit, html, json},
          .baselines = all(baselines),
          .ptoIsa = ptoIsa,
          .exportFolder = exportFolder,
          .runner = runner,
          .runnerJobs = std::max(runnerJobs.getValue(), 1U),
          .runnerTimeLimit = seconds(kDefaultRunnerSeconds)};
}

// The words that give one of `options`, each with its value.
std::vector<std::string> wordsFor(const DenseMap<StringRef, cl::Option *> &options, Arguments arguments) {
  std::vector<std::string> words;
  for (size_t at = 0; at < arguments.size() && StringRef(arguments[at]) != "--"; ++at) {
    const StringRef word = arguments[at];
    const StringRef name = word.starts_with('-') ? word.ltrim('-').split('=').first : "";
    const cl::Option *option = cl::getRegisteredOptions().lookup(name);
    const bool takesNext = option && option->getValueExpectedFlag() == cl::ValueRequired && !word.contains('=');
    const std::string value = takesNext ? "=" + std::string(arguments[++at]) : "";
    if (option && options.contains(name) && llvm::is_contained(option->Categories, &flagCategory()))
      words.push_back(word.str() + value);
  }
  return words;
}

} // namespace

int validateCommand(const char *name, Arguments arguments) {
  KernelFlags kernelFlags(KernelFlags::Inputs::Many);
  const DenseMap<StringRef, cl::Option *> ofTheCompiler = cl::getRegisteredOptions();
  ValidateFlags flags;
  if (!kernelFlags.parse(name, "Takes each case under a folder through compile, check, run and compare.", arguments))
    return kExitCannotStart;
  const auto refuse = [&](StringRef message) {
    llvm::errs() << name << ": error: " << message << '\n';
    return kExitCannotStart;
  };
  if (llvm::is_contained(kernelFlags.inputPaths(), "-"))
    return refuse("name a folder of cases");
  if (!(flags.timeLimit >= 0))
    return refuse("--timeout is a number of seconds, or 0 for no limit");
  // An unset variable in a script would otherwise pass, with nothing run on the board.
  if (flags.runner.getNumOccurrences() > 0 && StringRef(flags.runner).trim().empty())
    return refuse("--runner needs a command");
  validate::Settings settings = flags.settings();
  settings.roots = kernelFlags.inputPaths();
  settings.compilerFlags = wordsFor(ofTheCompiler, arguments);
  return validate::validate(settings);
}

} // namespace pw
