#include "oplib/executor/Profiling.h"

#include "acl/Profiler.h"
#include "launch/Profiling.h"
#include "oplib/executor/HostValues.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::oplib {
namespace {

constexpr uint32_t kModuleId = 63;

std::atomic<uint64_t> switches = 0;

int32_t obey(uint32_t type, void *data, uint32_t length) {
  if (!data || length != sizeof(MsprofCommandHandle))
    return -1;
  if (type == PROF_CTRL_SWITCH)
    switches = static_cast<const MsprofCommandHandle *>(data)->profSwitch;
  return 0;
}

} // namespace

std::optional<uint64_t> startProfiledLaunch() {
  [[maybe_unused]] static const int32_t registered = MsprofRegisterCallback(kModuleId, obey);
  return (switches & PROF_TASK_TIME_L1) != 0 ? std::optional(MsprofSysCycleTime()) : std::nullopt;
}

void reportLaunch(const Step &step, Task task, uint32_t blocks, uint64_t start) {
  if ((switches & PROF_TASK_TIME_L2) != 0)
    acl::reportAttributes(attributeTextOf(step.call, step.choice));
  launch::reportTask(step.call.operatorName.c_str(), blocks,
                     {static_cast<MsprofGeTaskType>(task.type), task.ratio, static_cast<uint32_t>(step.call.execMode)},
                     start);
}

std::string attributeTextOf(const Call &call, const Choice &choice) {
  std::string text;
  for (const auto &[index, attribute] : llvm::enumerate(call.attributes)) {
    const bool isNamed = choice.entry && index < choice.entry->attributes.size();
    text += (isNamed ? choice.entry->attributes[index].name : "attr_" + std::to_string(index)) + ":" +
            textOf(attribute) + "|";
  }
  for (const auto &[index, input] : llvm::enumerate(call.inputs))
    if (const Tensor *tensor = input.firstTensor(); tensor && tensor->hostBytes)
      text += "input_" + std::to_string(index) + ":" + textOfValues(tensor->type, *tensor->hostBytes) + "|";
  return text + "IsStaticKernel:" + (choice.kernel->staticLaunch ? "true" : "false");
}

} // namespace pw::oplib
