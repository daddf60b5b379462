#include "validate/reports/Baseline.h"

#include <llvm/ADT/StringSet.h>

namespace pw::validate {

Expected<Baseline> Baseline::read(ArrayRef<std::string> paths, ArrayRef<Case> found) {
  Baseline baseline;
  for (const std::string &path : paths)
    if (Error error = readTsv(path, baseline.rows))
      return error;
  llvm::StringSet<> existing;
  for (const Case &each : found)
    existing.insert(tsvNameOf(each.name));
  for (const std::string &name : llvm::make_first_range(baseline.rows))
    if (!existing.contains(name))
      baseline.goneNames.push_back(printable(name));
  return baseline;
}

// Empty for a row that names none, as those of PTOAS do.
static StringRef fineStageOf(const Row &failure) {
  const StringRef rest = StringRef(failure.info).split(' ').second;
  return failure.info.starts_with("exit=") && rest.contains(':') ? rest.split(':').first : "";
}

std::string Baseline::changeOf(const Result &result) const {
  const Row now = Row::of(result);
  const auto found = rows.find(now.testcase);
  if (found == rows.end())
    return "new";
  const Row &then = found->second;
  if (then.status != now.status)
    return "was " + nameOf(then.status).str();
  if (now.status == Status::Ok && !then.info.empty() && then.hadExpectedOutput() != now.hadExpectedOutput())
    return then.hadExpectedOutput() ? "had an expected output" : "had no expected output";
  if (now.status != Status::Fail)
    return "";
  const bool isFine = !fineStageOf(then).empty();
  const StringRef stage = isFine ? fineStageOf(then) : StringRef(then.stage);
  return stage.empty() || stage == (isFine ? nameOf(result.stage) : StringRef(now.stage))
             ? ""
             : "failed at " + printable(stage);
}

} // namespace pw::validate
