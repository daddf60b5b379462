#include "validate/Stages.h"

#include "check/Check.h"
#include "cli/CheckKernel.h"
#include "cli/CompileForFindings.h"
#include "cli/KernelFlags.h"
#include "cli/Verdict.h"
#include "emit/EmitCpp.h"
#include "launchable/Launchable.h"
#include "plan/Plan.h"
#include "report/Text.h"
#include "simulate/Simulation.h"
#include "validate/board/Export.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BuryPointer.h>

namespace pw::validate {
namespace {

namespace cl = llvm::cl;

bool isGiven(StringRef flag) { return cl::getRegisteredOptions().lookup(flag)->getNumOccurrences() > 0; }

// It reads the file again, since the compiled module has addresses either way.
bool hasAddresses(const std::string &path, std::optional<Arch> arch) {
  Kernel probe;
  const ScopedDiagnosticHandler silent(&probe.context, [](Diagnostic &) {});
  return probe.read(path, arch) && givesAddresses(*probe.module);
}

std::string oneLineOf(const Finding &finding) {
  const auto none = [](const FindingLocation &) { return std::nullopt; };
  return StringRef(textOf(finding, none)).split('\n').first.str();
}

// Its steps return false once the case can go no further.
class Stages {
public:
  Stages(const Case &subject, const Settings &settings, const PtoIsa *library, Bench &bench)
      : subject(subject), settings(settings), library(library), bench(bench), result(bench.result),
        flags(settings.compilerFlags) {}

  void run();

private:
  bool end(Status status, Stage stage, std::string cause);
  bool fail(Error error) { return !error || end(Status::Fail, result.stage, llvm::toString(std::move(error))); }
  void enter(Stage stage);
  bool accept(ArrayRef<Finding> findings);
  bool readFlags();
  bool compile();
  bool check();
  bool chooseEntries();
  bool launch(const interp::Entry &entry);
  bool compare(ArrayRef<Output> outputs, interp::Ranks &ranks);
  bool exportTo(const Folder &folder, const interp::Entry &entry, interp::Ranks &ranks);
  std::string commandToRepeat() const;

  const Case &subject;
  const Settings &settings;
  const PtoIsa *library;
  Bench &bench;
  Result &result;
  bool hasEnded = false;
  std::vector<std::string> flags;
  PipelineOptions options;
  Kernel kernel;
  SmallVector<interp::Entry> entries;
  std::string entryName = subject.entry;
};

// The first end stands: an export goes on after a failure, so that a board can confirm it.
bool Stages::end(Status status, Stage stage, std::string cause) {
  if (!std::exchange(hasEnded, true)) {
    result.status = status;
    result.stage = stage;
    result.cause = std::move(cause);
    if (status == Status::Fail && stage >= Stage::Check && stage <= Stage::Compare)
      result.details += "To see it again: " + commandToRepeat() + '\n';
    bench.send();
  }
  return false;
}

void Stages::enter(Stage stage) {
  if (!hasEnded)
    bench.enter(stage);
}

std::string Stages::commandToRepeat() const {
  std::vector<std::string> words{"pipewright", result.stage == Stage::Check ? "check" : "run", subject.kernel};
  llvm::append_range(words, flags);
  if (options.infersLevel && hasAddresses(subject.kernel, options.arch))
    words.emplace_back("--pto-level=level3");
  const auto add = [&](StringRef flag, bool isWanted, const std::string &value) {
    if (isWanted && result.stage != Stage::Check)
      words.push_back((flag + "=" + value).str());
  };
  add("--entry", !entryName.empty(), entryName);
  add("--block-dim", subject.blocks != 1, std::to_string(subject.blocks));
  add("--ranks", subject.ranks.has_value(), std::to_string(subject.ranks.value_or(1)));
  for (const Argument &argument : subject.arguments)
    add("--arg", !argument.value.empty(), argument.key + "=" + argument.value);
  add("--scalars", !subject.scalars.empty(), subject.scalars);
  add("--seed", subject.seed != 0, std::to_string(subject.seed));
  return llvm::join(llvm::map_range(words, shellWord), " ");
}

bool Stages::accept(ArrayRef<Finding> findings) {
  if (hasEnded)
    return false;
  llvm::append_range(result.findings, *jsonOf("", findings).getArray("findings"));
  for (const Finding &finding : findings)
    result.details += textOf(finding, kernel);
  const auto *error =
      llvm::find_if(findings, [](const Finding &finding) { return finding.severity == Severity::Error; });
  return error == findings.end() || end(Status::Fail, result.stage, oneLineOf(*error));
}

bool Stages::readFlags() {
  llvm::append_range(flags, subject.flags.value_or(std::vector<std::string>()));
  // The flags of `validate` itself are not a case's to give.
  cl::ResetCommandLineParser();
  KernelFlags &parser = *new KernelFlags;
  llvm::BuryPointer(&parser);
  const auto words = llvm::map_to_vector(flags, [](const std::string &word) { return word.c_str(); });
  const std::optional<PipelineOptions> parsed = parser.parse(subject.path.c_str(), "", words);
  // The parser has printed the cause.
  if (!parsed)
    return end(Status::Fail, Stage::Case, "");
  if (parser.inputPath() != "-")
    return fail(errorAt(subject.path, "'" + parser.inputPath() + "' is not a flag"));
  options = *parsed;
  if (subject.flags)
    return true;
  if (options.sync.mode == SyncMode::AsWritten && !isGiven("enable-insert-sync")) {
    options.sync.mode = SyncMode::Automatic;
    flags.emplace_back("--enable-insert-sync");
  }
  options.infersLevel = !isGiven("pto-level");
  return true;
}

bool Stages::compile() {
  enter(Stage::Compile);
  const std::optional<std::vector<Finding>> findings = compileForFindings(kernel, subject.kernel, options);
  if (!findings)
    return end(Status::Fail, Stage::Compile, "");
  std::string printed;
  const auto print = [&](std::vector<Finding> &) {
    llvm::raw_string_ostream out(printed);
    // A failure is among the findings.
    (void)emitCpp(*kernel.module, archOf(*kernel.module), out);
  };
  if (!accept(*findings) || !accept(collectFindings(kernel, print)))
    return false;
  const std::vector<std::string> missing = library ? library->undeclaredNamesIn(printed) : std::vector<std::string>();
  return missing.empty() ||
         end(Status::Fail, Stage::PtoIsa, settings.ptoIsa + " does not declare " + llvm::join(missing, ", "));
}

bool Stages::check() {
  enter(Stage::Check);
  std::vector<Finding> findings;
  addCheckerFindings(kernel, options, findings);
  const Verdict verdict = verdictOf(findings);
  result.verdict = nameOf(verdict);
  if (!accept(findings) || verdict != Verdict::Unknown)
    return !hasEnded;
  if (settings.requiresProof)
    return end(Status::Fail, Stage::Check, "the checker could not prove the sync");
  result.warnings.emplace_back("the checker could not prove the sync for all inputs");
  return true;
}

// A bare file asks for no kernel in particular, so all that a host can launch are run.
bool Stages::chooseEntries() {
  if (!subject.isBare()) {
    Expected<interp::Entry> entry = interp::findEntry(*kernel.module, subject.entry);
    if (!entry)
      return end(Status::Fail, Stage::Case, llvm::toString(errorAt(subject.path, llvm::toString(entry.takeError()))));
    entries.push_back(*entry);
    return true;
  }
  if (interp::definitionsOf(*kernel.module).empty())
    return end(Status::Fail, Stage::Compile, llvm::toString(errorAt(subject.kernel, "the file has no function")));
  entries = interp::findEntries(*kernel.module);
  llvm::erase_if(entries, [](const interp::Entry &entry) { return !hostCanLaunch(entry); });
  return !entries.empty() || end(Status::Skip, Stage::Run,
                                 "it compiles, but no function takes only pointers and scalars and returns nothing");
}

bool Stages::compare(ArrayRef<Output> outputs, interp::Ranks &ranks) {
  if (outputs.empty())
    return true;
  enter(Stage::Compare);
  result.reference = Reference::ExpectedOutput;
  std::vector<std::string> mismatches;
  for (const auto &[rank, position, expectation] : outputs)
    if (std::string text = describeMismatch(expectation, ranks.each()[rank].tensors().at(position).contents());
        !text.empty())
      mismatches.push_back(std::move(text));
  if (mismatches.empty())
    return true;
  for (const std::string &text : llvm::drop_begin(mismatches))
    result.details += "Also, " + text + '\n';
  return end(Status::Fail, Stage::Compare, mismatches.front());
}

bool Stages::exportTo(const Folder &folder, const interp::Entry &entry, interp::Ranks &ranks) {
  enter(Stage::Export);
  if (entries.size() > 1)
    return end(Status::Skip, Stage::Export, "it passes, but has several kernels; name one in a " + kCaseFile.str());
  if (ranks.each().size() > 1)
    return end(Status::Skip, Stage::Export, "it passes, but needs several devices, and the host program opens one");
  if (!hostCanLaunch(entry))
    return end(Status::Skip, Stage::Export, "it passes, but a host cannot launch its function");
  return fail(exportCase(subject, *kernel.module, entry, ranks.each().front(), folder));
}

bool Stages::launch(const interp::Entry &entry) {
  enter(Stage::Run);
  if (entries.size() > 1)
    entryName = entry.name();
  Simulation simulation(
      *kernel.module, entry,
      {.blocks = subject.blocks,
       .ranks = subject.ranks,
       .device = {.trustLongVectorOps = options.sync.trustLongVectorOps, .stepLimit = settings.stepLimit}});
  Expected<std::vector<Output>> outputs = bindArguments(subject, entry, simulation.ranks());
  if (!outputs)
    return end(Status::Fail, Stage::Case, llvm::toString(outputs.takeError()));
  simulation.launch(nullptr, [&](ArrayRef<Finding> findings, const timing::Summary &timing) {
    if (accept(findings) && timing.isComplete)
      result.cycles += std::llround(timing.cycles);
  });
  if (!hasEnded)
    compare(*outputs, simulation.ranks());
  if (!settings.exportFolder.empty() && &entry == &entries.back())
    exportTo(Folder(settings.exportFolder, subject), entry, simulation.ranks());
  return !hasEnded;
}

void Stages::run() {
  const bool exports = !settings.exportFolder.empty();
  if (readFlags() && compile() && (check() || exports) && chooseEntries() &&
      llvm::all_of(entries, [&](const interp::Entry &entry) { return launch(entry); }))
    result.status = Status::Ok;
}

} // namespace

void runStages(const Case &subject, const Settings &settings, const PtoIsa *library, Bench &bench) {
  // The worker ends with this case, so the IR is not freed.
  auto *stages = new Stages(subject, settings, library, bench);
  llvm::BuryPointer(stages);
  stages->run();
}

} // namespace pw::validate
