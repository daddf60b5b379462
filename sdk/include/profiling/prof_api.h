// Profiling records, and the switch that tells modules when to make them. Times are nanoseconds of the host.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define MSPROF_REPORT_DATA_MAGIC_NUM 0x5A5AU
#define MSPROF_REPORT_NODE_LEVEL 10000U
#define MSPROF_REPORT_NODE_BASIC_INFO_TYPE 0U
#define MSPROF_REPORT_NODE_CONTEXT_ID_INFO_TYPE 4U
#define MSPROF_REPORT_NODE_LAUNCH_TYPE 5U

#define PROF_TASK_TIME_L1 0x2ULL
#define PROF_TASK_TIME 0x800ULL
#define PROF_TASK_TIME_L2 0x2000ULL

#pragma GCC visibility push(default)
extern "C" {

enum MsprofGeTaskType {
  MSPROF_GE_TASK_TYPE_AI_CORE = 0,
  MSPROF_GE_TASK_TYPE_AI_CPU = 1,
  MSPROF_GE_TASK_TYPE_AIV = 2,
  MSPROF_GE_TASK_TYPE_MIX_AIC = 4,
  MSPROF_GE_TASK_TYPE_MIX_AIV = 5,
  MSPROF_GE_TASK_TYPE_INVALID = 11,
};

struct MsprofApi {
  uint16_t magicNumber = MSPROF_REPORT_DATA_MAGIC_NUM;
  uint16_t level;
  uint32_t type;
  uint32_t threadId;
  uint32_t reserve;
  uint64_t beginTime;
  uint64_t endTime;
  uint64_t itemId;
};

struct MsprofNodeBasicInfo {
  uint64_t opName;
  uint32_t taskType;
  uint64_t opType;
  uint32_t blockDim;
  uint32_t opFlag;
};

struct MsprofCompactInfo {
  uint16_t magicNumber = MSPROF_REPORT_DATA_MAGIC_NUM;
  uint16_t level;
  uint32_t type;
  uint32_t threadId;
  uint32_t dataLen;
  uint64_t timeStamp;
  union {
    uint8_t info[40];
    MsprofNodeBasicInfo nodeBasicInfo;
  } data;
};

// The data of an additional record of type CONTEXT_ID_INFO.
struct MsprofContextIdInfo {
  uint64_t opName;
  uint32_t ctxIdNum;
  uint32_t ctxIds[55];
};

struct MsprofAdditionalInfo {
  uint16_t magicNumber = MSPROF_REPORT_DATA_MAGIC_NUM;
  uint16_t level;
  uint32_t type;
  uint32_t threadId;
  uint32_t dataLen;
  uint64_t timeStamp;
  uint8_t data[232];
};

enum ProfCtrlType { PROF_CTRL_INVALID, PROF_CTRL_SWITCH, PROF_CTRL_REPORTER };
enum MsprofCommandHandleType {
  PROF_COMMANDHANDLE_TYPE_INIT,
  PROF_COMMANDHANDLE_TYPE_START,
  PROF_COMMANDHANDLE_TYPE_STOP
};

struct MsprofCommandHandle {
  uint64_t profSwitch;
  uint64_t profSwitchHi;
  uint32_t devNums;
  uint32_t devIdList[64];
  uint32_t modelId;
  uint32_t type;
};

// Gets PROF_CTRL_SWITCH and an MsprofCommandHandle when profiling starts or stops, and at once if it is on.
typedef int32_t (*ProfCommandHandle)(uint32_t type, void *data, uint32_t length);
int32_t MsprofRegisterCallback(uint32_t moduleId, ProfCommandHandle handle);

uint64_t MsprofSysCycleTime(void);
uint64_t MsprofGetHashId(const char *text, size_t length);
int32_t MsprofReportApi(uint32_t agingFlag, const MsprofApi *api);
int32_t MsprofReportCompactInfo(uint32_t agingFlag, const void *data, uint32_t length);
int32_t MsprofReportAdditionalInfo(uint32_t agingFlag, const void *data, uint32_t length);
}
#pragma GCC visibility pop
