#include "acl/Profiler.h"

#include "acl/Lasting.h"
#include "acl/Settings.h"
#include "pipewright/profiling.h"
#include "report/Json.h"

#include <llvm/Support/xxhash.h>

#include <chrono>
#include <map>
#include <mutex>

namespace pw::acl {
namespace {

// Of each kind.
constexpr size_t kRecordsKept = 100'000;

struct Profiler {
  std::mutex mutex;
  // 0 when it is off.
  unsigned level = settings().tracePath.empty() ? 0 : 1;
  std::multimap<uint32_t, ProfCommandHandle> modules;
  std::map<uint64_t, std::string> names;
  pipewright::ProfilingRecords records;
  std::vector<std::string> attributes;
};

void command(ProfCommandHandle module, unsigned level) {
  const bool isOn = level > 0;
  MsprofCommandHandle handle{.profSwitch =
                                 (isOn ? PROF_TASK_TIME_L1 | PROF_TASK_TIME : 0) | (level > 1 ? PROF_TASK_TIME_L2 : 0),
                             .type = isOn ? PROF_COMMANDHANDLE_TYPE_START : PROF_COMMANDHANDLE_TYPE_STOP};
  module(PROF_CTRL_SWITCH, &handle, sizeof handle);
}

template <typename Record>
int32_t keep(std::vector<Record> pipewright::ProfilingRecords::*kind, const void *data, uint32_t length) {
  if (!data || length != sizeof(Record))
    return -1;
  Profiler &profiler = lasting<Profiler>();
  const std::scoped_lock lock(profiler.mutex);
  if (std::vector<Record> &records = profiler.records.*kind; records.size() < kRecordsKept)
    records.push_back(*static_cast<const Record *>(data));
  return 0;
}

} // namespace

void reportAttributes(std::string text) {
  Profiler &profiler = lasting<Profiler>();
  const std::scoped_lock lock(profiler.mutex);
  if (profiler.attributes.size() < kRecordsKept)
    profiler.attributes.push_back(std::move(text));
}

llvm::json::Array profilingRecordsAsJson() {
  Profiler &profiler = lasting<Profiler>();
  const std::scoped_lock lock(profiler.mutex);
  llvm::json::Array tasks;
  for (const MsprofCompactInfo &record : profiler.records.compact) {
    const MsprofNodeBasicInfo &node = record.data.nodeBasicInfo;
    tasks.push_back(llvm::json::Object{{"name", jsonText(profiler.names[node.opName])},
                                       {"task_type", node.taskType},
                                       {"block_dim", node.blockDim},
                                       {"thread", record.threadId},
                                       {"host_nanoseconds", record.timeStamp}});
  }
  return tasks;
}

} // namespace pw::acl

using namespace pw::acl;
using pipewright::ProfilingRecords;

void pipewright::setProfiling(bool isOn, unsigned level) {
  Profiler &profiler = lasting<Profiler>();
  std::unique_lock lock(profiler.mutex);
  profiler.level = isOn ? level : 0;
  const auto modules = profiler.modules;
  lock.unlock();
  for (const auto &[id, module] : modules)
    command(module, isOn ? level : 0);
}

ProfilingRecords pipewright::takeProfilingRecords() {
  Profiler &profiler = lasting<Profiler>();
  const std::scoped_lock lock(profiler.mutex);
  return std::exchange(profiler.records, {});
}

std::vector<std::string> pipewright::takeProfiledAttributes() {
  Profiler &profiler = lasting<Profiler>();
  const std::scoped_lock lock(profiler.mutex);
  return std::exchange(profiler.attributes, {});
}

int32_t MsprofRegisterCallback(uint32_t moduleId, ProfCommandHandle handle) {
  if (!handle)
    return -1;
  Profiler &profiler = lasting<Profiler>();
  std::unique_lock lock(profiler.mutex);
  if (!llvm::is_contained(profiler.modules, decltype(profiler.modules)::value_type(moduleId, handle)))
    profiler.modules.emplace(moduleId, handle);
  const unsigned level = profiler.level;
  lock.unlock();
  if (level > 0)
    command(handle, level);
  return 0;
}

uint64_t MsprofSysCycleTime() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

uint64_t MsprofGetHashId(const char *text, size_t length) {
  const llvm::StringRef name(text, text ? length : 0);
  const uint64_t hash = llvm::xxh3_64bits(name);
  Profiler &profiler = lasting<Profiler>();
  const std::scoped_lock lock(profiler.mutex);
  profiler.names.try_emplace(hash, name);
  return hash;
}

int32_t MsprofReportApi(uint32_t, const MsprofApi *api) { return keep(&ProfilingRecords::api, api, sizeof *api); }

int32_t MsprofReportCompactInfo(uint32_t, const void *data, uint32_t length) {
  return keep(&ProfilingRecords::compact, data, length);
}

int32_t MsprofReportAdditionalInfo(uint32_t, const void *data, uint32_t length) {
  return keep(&ProfilingRecords::additional, data, length);
}
