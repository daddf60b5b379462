// What became of one case.
#pragma once

#include "validate/Text.h"

namespace pw::validate {

enum class Status : uint8_t { Ok, Fail, Skip };

// In the order that a case goes through them.
enum class Stage : uint8_t { Case, Compile, PtoIsa, Check, Run, Compare, Export, Runner, RunnerCompare };

// What the outputs were held against.
enum class Reference : uint8_t { Nothing, ExpectedOutput, VirtualNpu };

StringRef nameOf(Status status);
StringRef nameOf(Stage stage);
StringRef nameOf(Reference reference);

struct Result {
  // Printable.
  std::string name;
  // Until the case shows otherwise, so that a worker that dies has failed.
  Status status = Status::Fail;
  // The last that it reached.
  Stage stage = Stage::Case;
  Reference reference = Reference::Nothing;
  // Why it failed or was skipped, in one line.
  std::string cause;
  // The findings as text, or what the runner printed.
  std::string details;
  // What a reader should know even if it passed, one line each.
  std::vector<std::string> warnings;
  // The checker's, if it ran.
  std::string verdict;
  // The runner's, if that failed.
  int runnerStatus = 0;
  // Modelled; 0 if no launch was timed.
  int64_t cycles = 0;
  double seconds = 0;
  // As `check --json` gives them.
  llvm::json::Array findings;

  // The stage and the cause; for a case that passed, what was compared.
  std::string summary() const;
  // Its own and those among its findings.
  size_t warningCount() const;
};

llvm::json::Value toJSON(const Result &result);
bool fromJSON(const llvm::json::Value &value, Result &result, llvm::json::Path path);

// The results of one `validate`, by name.
struct Outcome {
  std::vector<Result> results;
  // How many were selected, finished or not.
  size_t caseCount = 0;
  // Why some have no result; empty if the run came to its end.
  std::string stop;
  // What concerns no one case.
  std::vector<std::string> warnings;

  size_t count(Status status) const;
  // "OK 3 / FAIL 1 / SKIP 0"
  std::string totals() const;
  // How many of those that passed had an expected output.
  std::string coverage() const;
  // The stop, and how many cases it cost.
  std::string describeStop() const;
};

} // namespace pw::validate
