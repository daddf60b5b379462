#include "launch/Profiling.h"

#include "ascendc_runtime.h"
#include "launch/TaskIndex.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>

namespace {

constexpr uint32_t kModuleId = 69;

using pw::launch::Task;

// By `TaskIndex`.
constexpr std::array<Task, pw::launch::kAiCpu + 1> kTasks{{{MSPROF_GE_TASK_TYPE_MIX_AIC, 2},
                                                           {MSPROF_GE_TASK_TYPE_AIV},
                                                           {MSPROF_GE_TASK_TYPE_AI_CORE},
                                                           {MSPROF_GE_TASK_TYPE_AI_CORE},
                                                           {MSPROF_GE_TASK_TYPE_AI_CORE},
                                                           {MSPROF_GE_TASK_TYPE_AIV},
                                                           {MSPROF_GE_TASK_TYPE_AI_CORE},
                                                           {MSPROF_GE_TASK_TYPE_MIX_AIV},
                                                           {MSPROF_GE_TASK_TYPE_MIX_AIC},
                                                           {MSPROF_GE_TASK_TYPE_MIX_AIC, 1},
                                                           {MSPROF_GE_TASK_TYPE_MIX_AIC, 2},
                                                           {MSPROF_GE_TASK_TYPE_AI_CPU}}};

std::atomic<bool> isOn = false;

int32_t obey(uint32_t type, void *data, uint32_t length) {
  if (!data || length != sizeof(MsprofCommandHandle))
    return -1;
  if (type == PROF_CTRL_SWITCH)
    isOn = (static_cast<const MsprofCommandHandle *>(data)->profSwitch & PROF_TASK_TIME_L1) != 0;
  return 0;
}

template <typename Record>
Record recordOf(uint32_t type) {
  Record record{};
  record.level = MSPROF_REPORT_NODE_LEVEL;
  record.type = type;
  record.threadId = gettid();
  return record;
}

} // namespace

void AscendProfRegister() { MsprofRegisterCallback(kModuleId, obey); }
bool GetAscendProfStatus() { return isOn; }

void StartAscendProf(const char *name, uint64_t *start) {
  if (start)
    *start = MsprofSysCycleTime();
}

void ReportAscendProf(const char *name, uint32_t numBlocks, uint32_t index, uint64_t start) {
  reportTask(name, numBlocks, kTasks.at(index), start);
}

void pw::launch::reportTask(const char *name, uint32_t numBlocks, Task task, uint64_t start) {
  const uint64_t hash = MsprofGetHashId(name, name ? std::strlen(name) : 0);
  auto api = recordOf<MsprofApi>(MSPROF_REPORT_NODE_LAUNCH_TYPE);
  api.beginTime = start;
  api.endTime = MsprofSysCycleTime();
  api.itemId = hash;
  MsprofReportApi(1, &api);

  const bool isMixed = task.type == MSPROF_GE_TASK_TYPE_MIX_AIC || task.type == MSPROF_GE_TASK_TYPE_MIX_AIV;
  if (isMixed) {
    auto additional = recordOf<MsprofAdditionalInfo>(MSPROF_REPORT_NODE_CONTEXT_ID_INFO_TYPE);
    const MsprofContextIdInfo contexts{.opName = hash, .ctxIdNum = 1};
    additional.timeStamp = start + 1;
    additional.dataLen = sizeof contexts;
    std::memcpy(additional.data, &contexts, sizeof contexts);
    MsprofReportAdditionalInfo(1, &additional, sizeof additional);
  }

  auto compact = recordOf<MsprofCompactInfo>(MSPROF_REPORT_NODE_BASIC_INFO_TYPE);
  compact.timeStamp = start + 1;
  compact.dataLen = sizeof(MsprofNodeBasicInfo);
  compact.data.nodeBasicInfo = {.opName = hash,
                                .taskType = task.type,
                                .opType = hash,
                                .blockDim = isMixed ? (numBlocks & 0xFFFF) | (task.ratio << 16) : numBlocks,
                                .opFlag = task.flags};
  MsprofReportCompactInfo(1, &compact, sizeof compact);
}
