#include "acl/Recording.h"

#include "acl/Findings.h"
#include "acl/Lasting.h"
#include "acl/Profiler.h"
#include "acl/Settings.h"
#include "report/Json.h"

#include <cmath>
#include <mutex>

namespace pw::acl {
namespace {

namespace json = llvm::json;

constexpr size_t kLaunchesKept = 100'000;

struct Recording {
  std::mutex mutex;
  profile::StreamTrace trace;
  json::Array launches;
  uint64_t launchesLeftOut = 0;
};

bool save(const std::string &path, llvm::function_ref<void(llvm::raw_ostream &)> print) {
  if (path.empty())
    return true;
  llvm::Error error = llvm::writeToOutput(path, [&](llvm::raw_ostream &out) {
    print(out);
    return llvm::Error::success();
  });
  if (!error)
    return true;
  std::fprintf(stderr, "pipewright: error: cannot write %s\n", llvm::toString(std::move(error)).c_str());
  return false;
}

} // namespace

bool traceHasRoom() {
  if (settings().tracePath.empty())
    return false;
  Recording &recording = lasting<Recording>();
  const std::scoped_lock lock(recording.mutex);
  return recording.trace.hasRoom();
}

void record(const profile::LaunchSpan &launch, const timing::Timeline &timeline) {
  if (settings().tracePath.empty() && settings().jsonPath.empty())
    return;
  Recording &recording = lasting<Recording>();
  const std::scoped_lock lock(recording.mutex);
  if (recording.launches.size() == kLaunchesKept) {
    ++recording.launchesLeftOut;
    return;
  }
  recording.trace.add(launch, timeline);
  recording.launches.push_back(json::Object{{"kernel", jsonText(launch.kernel)},
                                            {"stream", launch.stream},
                                            {"blocks", launch.blocks},
                                            {"cycles", std::llround(launch.cycles)}});
}

bool writeRecordings() {
  Recording &recording = lasting<Recording>();
  const std::scoped_lock lock(recording.mutex);
  const bool hasTrace = save(settings().tracePath, [&](llvm::raw_ostream &out) {
    recording.trace.print(out, json::Object{{"launches_left_out", recording.launchesLeftOut},
                                            {"profiling_records", profilingRecordsAsJson()}});
  });
  const bool hasReport = save(settings().jsonPath, [&](llvm::raw_ostream &out) {
    const std::vector<Finding> findings = findingsSoFar();
    json::Object report = jsonOf(hasErrors(findings) ? "faulty" : "clean", findings);
    report["launches"] = json::Array(recording.launches);
    report["launches_left_out"] = recording.launchesLeftOut;
    out << json::Value(std::move(report)) << '\n';
  });
  return hasTrace && hasReport;
}

} // namespace pw::acl
