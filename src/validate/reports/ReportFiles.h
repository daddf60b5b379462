// Keeps the report files in step with a run, so that whatever ends it leaves the finished cases in them.
#pragma once

#include "validate/Settings.h"
#include "validate/reports/Baseline.h"

#include <chrono>

namespace pw::validate {

// The methods return false after a message.
class ReportFiles {
public:
  // `baseline` may be null.
  ReportFiles(const ReportPaths &paths, const Baseline *baseline) : paths(paths), baseline(baseline) {}

  // Before the first case, so that no file still speaks of an earlier run.
  bool start(const Outcome &outcome) { return writeAll(outcome, /*isFinal=*/false); }
  // After each case, which is the last of the results.
  bool update(const Outcome &outcome);
  bool finish(const Outcome &outcome) { return writeAll(outcome, /*isFinal=*/true); }

private:
  using Clock = std::chrono::steady_clock;

  bool writeAll(Outcome outcome, bool isFinal);

  const ReportPaths &paths;
  const Baseline *baseline;
  Clock::time_point nextRewrite;
};

} // namespace pw::validate
