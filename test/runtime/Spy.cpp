#include "Spy.h"

#include "runtime/rt.h"

#include <dlfcn.h>

namespace {

thread_local Spy *watching = nullptr;

bool fails(const char *name) { return watching && watching->failing == name && watching->spared-- <= 0; }

template <typename Function, typename... Arguments>
auto passOn(Function *, const SeenCall &call, Arguments... arguments) {
  const auto real = reinterpret_cast<Function *>(dlsym(RTLD_NEXT, call.name.c_str()));
  if (watching)
    watching->calls.push_back(call);
  return fails(call.name.c_str()) ? 1 : real(arguments...);
}

} // namespace

Spy::Spy() { watching = this; }
Spy::~Spy() { watching = nullptr; }

std::vector<std::string> Spy::names() const {
  std::vector<std::string> all;
  all.reserve(calls.size());
  for (const SeenCall &call : calls)
    all.push_back(call.name);
  return all;
}

std::vector<SeenCall> Spy::callsOf(const std::string &name) const {
  std::vector<SeenCall> chosen = calls;
  std::erase_if(chosen, [&](const SeenCall &call) { return call.name != name; });
  return chosen;
}

const char *aclrtGetSocName() {
  return fails(__func__) ? nullptr : reinterpret_cast<decltype(&aclrtGetSocName)>(dlsym(RTLD_NEXT, __func__))();
}

aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t priority, uint32_t flag) {
  return passOn(aclrtCreateStreamWithConfig, {.name = __func__, .settings = {{priority, flag}}}, stream, priority,
                flag);
}
aclError aclrtDestroyStream(aclrtStream stream) { return passOn(aclrtDestroyStream, {__func__, stream}, stream); }
aclError aclrtRegStreamStateCallback(const char *name, aclrtStreamStateCallback callback, void *args) {
  return passOn(aclrtRegStreamStateCallback, {.name = __func__, .stream = args, .text = name}, name, callback, args);
}
aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flag) {
  return passOn(aclrtCreateEventExWithFlag, {.name = __func__, .number = flag}, event, flag);
}
aclError aclrtDestroyEvent(aclrtEvent event) { return passOn(aclrtDestroyEvent, {__func__, nullptr, event}, event); }
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return passOn(aclrtRecordEvent, {__func__, stream, event}, event, stream);
}
aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return passOn(aclrtStreamWaitEvent, {__func__, stream, event}, stream, event);
}
aclError aclrtMallocHost(void **hostPtr, size_t size) { return passOn(aclrtMallocHost, {__func__}, hostPtr, size); }
rtError_t rtFunctionGetMetaInfoSize(rtFuncHandle function, rtFunctionMetaType type, size_t *size) {
  return passOn(rtFunctionGetMetaInfoSize, {__func__}, function, type, size);
}
rtError_t rtFunctionGetMetaInfo(rtFuncHandle function, rtFunctionMetaType type, void *data, uint32_t length) {
  return passOn(rtFunctionGetMetaInfo, {__func__}, function, type, data, length);
}
int32_t MsprofRegisterCallback(uint32_t moduleId, ProfCommandHandle handle) {
  return passOn(MsprofRegisterCallback, {.name = __func__, .number = moduleId, .callback = handle}, moduleId, handle);
}

aclError aclrtBinaryLoadFromData(const void *data, size_t length, const aclrtBinaryLoadOptions *options,
                                 aclrtBinHandle *binary) {
  SeenCall call{__func__};
  for (size_t index = 0; options && index < options->numOpt; ++index)
    call.settings.emplace_back(options->options[index].type, options->options[index].value.magic);
  return passOn(aclrtBinaryLoadFromData, call, data, length, options, binary);
}

aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle function, uint32_t numBlocks, aclrtStream stream,
                                       aclrtLaunchKernelCfg *config, void *hostArgs, size_t argsSize,
                                       aclrtPlaceHolderInfo *placeHolders, size_t placeHolderCount) {
  SeenCall call{.name = __func__, .stream = stream, .number = numBlocks};
  for (size_t index = 0; config && index < config->numAttrs; ++index)
    call.settings.emplace_back(config->attrs[index].id, config->attrs[index].value.rsv[0]);
  return passOn(aclrtLaunchKernelWithHostArgs, call, function, numBlocks, stream, config, hostArgs, argsSize,
                placeHolders, placeHolderCount);
}
