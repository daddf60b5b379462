#include "validate/Validate.h"

#include "cli/Files.h"
#include "cli/Verdict.h"
#include "validate/Stages.h"
#include "validate/board/Runner.h"
#include "validate/cases/Discovery.h"
#include "validate/reports/Console.h"
#include "validate/reports/ReportFiles.h"

#include <llvm/Support/FileSystem.h>

#include <cstring>

namespace pw::validate {
namespace {

namespace fs = llvm::sys::fs;

// Prints the error, if there is one.
bool refuses(Error error) {
  if (!error)
    return false;
  llvm::errs() << printableLines(llvm::toString(std::move(error))) << '\n';
  return true;
}

std::array<StringRef, 4> reportPathsOf(const Settings &settings) {
  const auto &[tsv, junit, html, json] = settings.reports;
  return {tsv, junit, html, json};
}

// All that is settled before the first case runs.
struct Plan {
  // False after a message.
  bool make(const Settings &settings);
  bool wouldReplaceInput(const Settings &settings, ArrayRef<Case> found) const;

  std::vector<Case> cases;
  std::optional<Baseline> baseline;
  std::optional<PtoIsa> library;
  std::vector<std::string> warnings;
};

bool Plan::wouldReplaceInput(const Settings &settings, ArrayRef<Case> found) const {
  std::vector<std::string> inputs = settings.baselines;
  llvm::append_range(inputs, settings.selection.skipLists);
  for (const Case &each : found)
    llvm::append_range(inputs, each.inputs());
  for (const StringRef report : reportPathsOf(settings))
    if (llvm::any_of(inputs, [&](StringRef input) { return refuseToReplace(input, report); }))
      return true;
  if (settings.exportFolder.empty())
    return false;
  const auto folders =
      llvm::map_to_vector(cases, [&](const Case &each) { return Folder(settings.exportFolder, each); });
  for (const StringRef report : reportPathsOf(settings))
    inputs.push_back(report.str());
  return refuses(Folder::refuseToReplace(folders, inputs));
}

bool Plan::make(const Settings &settings) {
  std::vector<Case> found;
  if (refuseToShare(reportPathsOf(settings)) || refuses(findCases(settings.roots).moveInto(found)))
    return false;
  cases = found;
  if (refuses(select(settings.selection, cases, warnings)) || wouldReplaceInput(settings, found))
    return false;
  if (!settings.baselines.empty() && refuses(Baseline::read(settings.baselines, found).moveInto(baseline)))
    return false;
  if (!settings.ptoIsa.empty() && refuses(PtoIsa::open(settings.ptoIsa, warnings).moveInto(library)))
    return false;
  for (const std::string &warning : warnings)
    llvm::errs() << "warning: " << printable(warning) << '\n';
  return true;
}

// Its steps return false when the run must stop.
class Session {
public:
  Session(const Settings &settings, const Plan &plan)
      : settings(settings), plan(plan), baseline(plan.baseline ? &*plan.baseline : nullptr),
        outcome{.caseCount = plan.cases.size(), .warnings = plan.warnings}, files(settings.reports, baseline),
        // Stdout may be taken by a report.
        console(llvm::is_contained(reportPathsOf(settings), "-") ? llvm::errs() : llvm::outs(), plan.cases, baseline) {}

  int run();
  int interruption() const { return workers.interruption(); }

private:
  bool stop(std::string reason);
  bool record(Result result);
  bool runAll(ArrayRef<Job> jobs, unsigned width, Workers::Finished finished);
  bool runOnVirtualNpu();
  bool runWithRunner();
  int exitStatus() const;

  const Settings &settings;
  const Plan &plan;
  const Baseline *baseline;
  Workers workers;
  Outcome outcome;
  ReportFiles files;
  Console console;
  // Those that have passed so far, for the runner.
  std::vector<std::pair<const Case *, Result>> waiting;
};

bool Session::stop(std::string reason) {
  outcome.stop = std::move(reason);
  return false;
}

bool Session::record(Result result) {
  outcome.results.push_back(std::move(result));
  // The file comes first, so a line on the screen is a row that is kept.
  const bool isWritten = files.update(outcome);
  console.show(outcome.results.back());
  return isWritten || stop("a report could not be written");
}

bool Session::runAll(ArrayRef<Job> jobs, unsigned width, Workers::Finished finished) {
  if (Error error = workers.run(jobs, width, finished))
    return stop(llvm::toString(std::move(error)));
  if (interruption() != 0)
    return stop(llvm::formatv("interrupted by signal {0} ({1})", interruption(), strsignal(interruption())));
  return outcome.stop.empty();
}

bool Session::runOnVirtualNpu() {
  std::vector<Job> jobs;
  std::vector<const Case *> subjects;
  for (const Case &each : plan.cases) {
    // A folder must not outlive the case that it was exported from.
    if (!settings.exportFolder.empty())
      if (Error error = Folder(settings.exportFolder, each).clear())
        return stop(llvm::toString(std::move(error)));
    Result result{.name = each.name, .warnings = each.warnings};
    if (each.skip || !each.fault.empty()) {
      result.status = each.skip ? Status::Skip : Status::Fail;
      result.cause = each.skip.value_or(each.fault);
      if (!record(std::move(result)))
        return false;
      continue;
    }
    subjects.push_back(&each);
    jobs.push_back({std::move(result), each.timeLimit.value_or(settings.timeLimit),
                    [&](Bench &bench) { runStages(each, settings, plan.library ? &*plan.library : nullptr, bench); }});
  }
  return runAll(jobs, settings.jobs, [&](size_t position, Result result, const std::string &printed) {
    if (StringRef(printed).trim() != result.cause)
      result.details += printed;
    if (result.status != Status::Ok || settings.runner.empty())
      return record(std::move(result));
    waiting.emplace_back(subjects[position], std::move(result));
    return true;
  });
}

bool Session::runWithRunner() {
  std::ranges::sort(waiting, {}, [](const auto &entry) { return entry.first; });
  std::vector<Job> jobs;
  for (auto &[subject, result] : waiting) {
    result.status = Status::Fail;
    result.stage = Stage::Runner;
    jobs.push_back(
        {result, settings.runnerTimeLimit, [this, folder = Folder(settings.exportFolder, *subject)](Bench &bench) {
           runAndCompare(settings, folder, bench);
         }});
  }
  return runAll(jobs, settings.runnerJobs, [&](size_t position, Result result, const std::string &printed) {
    if (Error error = Folder(settings.exportFolder, *waiting[position].first).write(kRunnerLog, printed))
      result.warnings.push_back(llvm::toString(std::move(error)));
    const bool isEnvironment = lacksDevice(result, printed);
    explainWithLog(result, printed);
    if (isEnvironment)
      return stop("the device would not open, which is a fault of the environment and not of a case (" + result.name +
                  ": " + result.cause + ")");
    return record(std::move(result));
  });
}

int Session::exitStatus() const {
  if (!outcome.stop.empty())
    return kExitCannotStart;
  const auto isNewFailure = [&](const Result &result) {
    return result.status == Status::Fail && (!baseline || !baseline->changeOf(result).empty());
  };
  return llvm::any_of(outcome.results, isNewFailure) ? kExitKernelHasErrors : kExitWithoutErrors;
}

int Session::run() {
  if (!files.start(outcome))
    return kExitCannotStart;
  if (runOnVirtualNpu())
    runWithRunner();
  std::ranges::sort(outcome.results, {}, &Result::name);
  const bool isWritten = files.finish(outcome);
  console.conclude(outcome);
  return isWritten ? exitStatus() : kExitCannotStart;
}

// The exit status, and the signal that came, if any.
std::pair<int, int> runPlan(Settings settings, const Plan &plan) {
  SmallString<128> scratch;
  if (!settings.runner.empty() && settings.exportFolder.empty()) {
    if (reportFileError("a folder for --runner",
                        llvm::errorCodeToError(fs::createUniqueDirectory("pipewright-validate", scratch))))
      return {kExitCannotStart, 0};
    settings.exportFolder = scratch.str();
  }
  Session session(settings, plan);
  const int status = session.run();
  if (!scratch.empty())
    std::ignore = fs::remove_directories(scratch);
  return {status, session.interruption()};
}

} // namespace

int validate(const Settings &settings) {
  Plan plan;
  if (!plan.make(settings))
    return kExitCannotStart;
  if (settings.onlyLists) {
    for (const Case &each : plan.cases)
      llvm::outs() << each.name << '\n';
    return kExitWithoutErrors;
  }
  const auto [status, signal] = runPlan(settings, plan);
  // So that a shell that runs us in a loop stops too.
  if (signal != 0)
    std::raise(signal);
  return status;
}

} // namespace pw::validate
