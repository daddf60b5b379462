#include "ascendc_runtime.h"
#include "launch/Check.h"
#include "target/Soc.h"

#include <cstdio>
#include <string>

namespace {

enum class Generation : uint8_t { A3, A5, Inference, Unsupported };

Generation generationOf(const char *soc) {
  constexpr std::pair<std::string_view, Generation> kPrefixes[] = {{"Ascend910B", Generation::A3},
                                                                   {"Ascend910_93", Generation::A3},
                                                                   {"Ascend950", Generation::A5},
                                                                   {"Ascend350", Generation::A5},
                                                                   {"Ascend310P", Generation::Inference}};
  for (const auto &[prefix, generation] : kPrefixes)
    if (soc && std::string_view(soc).starts_with(prefix))
      return generation;
  return Generation::Unsupported;
}

bool canRun(Generation generation, void *function) {
  unsigned type = 0;
  if (generation == Generation::Inference)
    return AscendCFunctionGetMetaInfoKtype(function, &type) == 0 && type == K_TYPE_AICORE;
  return generation != Generation::Unsupported;
}

} // namespace

uint32_t LaunchAscendKernel(void *binary, uint64_t key, uint32_t numBlocks, void **args, uint32_t size,
                            rtStream_t stream) {
  aclrtFuncHandle function = nullptr;
  PW_CHECK(aclrtBinaryGetFunctionByEntry(binary, key, &function));
  return aclrtLaunchKernelWithHostArgs(function, numBlocks, stream, nullptr, static_cast<void *>(args), size, nullptr,
                                       0);
}

int32_t AscendLaunchKernelWithHostArgs(void *function, uint32_t numBlocks, void *stream, void *hostArgs,
                                       size_t argsSize, uint32_t dynamicUbBytes) {
  static const Generation generation = generationOf(aclrtGetSocName());
  if (!canRun(generation, function)) {
    const char *soc = aclrtGetSocName();
    std::fprintf(stderr, "pipewright: AscendLaunchKernelWithHostArgs: the SoC '%s' cannot run this kernel\n",
                 soc ? soc : "");
    return ASCENDC_ERR_RUNTIME_ERROR;
  }
  aclrtLaunchKernelAttr dynamicUb{ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE, {.dynUBufSize = dynamicUbBytes}};
  aclrtLaunchKernelCfg config{&dynamicUb, 1};
  const bool isConfigured = generation == Generation::A5 && dynamicUbBytes != 0;
  return aclrtLaunchKernelWithHostArgs(function, numBlocks, stream, isConfigured ? &config : nullptr, hostArgs,
                                       argsSize, nullptr, 0);
}

bool AscendCheckSoCVersion(const char *builtFor, char *message) {
  constexpr size_t kMessageBytes = 1024;
  const char *name = aclrtGetSocName();
  const pw::Soc *device = name ? pw::findSoc(name) : nullptr;
  if (!device || !builtFor)
    return false;
  if (device->arch == pw::Arch::A5)
    return true;
  const pw::Soc *wanted = pw::findSoc(builtFor);
  if (!wanted || wanted->name != builtFor)
    return false;
  if (wanted->family != device->family && message)
    std::snprintf(message, kMessageBytes, "the kernel was built for %s, and cannot run on %s", builtFor,
                  std::string(device->name).c_str());
  return wanted->family == device->family;
}
