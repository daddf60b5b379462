#include "ascendc_runtime.h"
#include "launch/Check.h"
#include "launch/TaskIndex.h"

#include <llvm/ADT/ScopeExit.h>

#include <array>
#include <cstring>

using namespace pw::launch;

template <typename Value>
static uint32_t readMetadata(rtFuncHandle function, rtFunctionMetaType type, Value *value) {
  size_t size = 0;
  void *buffer = nullptr;
  PW_CHECK(rtFunctionGetMetaInfoSize(function, type, &size));
  if (!value || size < sizeof *value)
    return ACL_ERROR_INVALID_PARAM;
  PW_CHECK(aclrtMallocHost(&buffer, size));
  const llvm::scope_exit release([&] { aclrtFreeHost(buffer); });
  PW_CHECK(rtFunctionGetMetaInfo(function, type, buffer, size));
  std::memcpy(value, buffer, sizeof *value);
  return 0;
}

uint32_t AscendCFunctionGetMetaInfoKtype(rtFuncHandle function, unsigned *type) {
  return readMetadata(function, RT_FUNCTION_TYPE_KERNEL_TYPE, type);
}

uint32_t AscendCFunctionGetMetaInfoCrossCoreType(rtFuncHandle function, unsigned *usesCrossCoreSync) {
  return readMetadata(function, RT_FUNCTION_TYPE_CROSS_CORE, usesCrossCoreSync);
}

uint32_t AscendCFunctionGetMetaInfoCoreRation(rtFuncHandle function, unsigned short *cube, unsigned short *vector) {
  std::array<uint16_t, 2> ratio{};
  PW_CHECK(readMetadata(function, RT_FUNCTION_TYPE_MIX_TASK_RATION, cube && vector ? &ratio : nullptr));
  *cube = ratio[0];
  *vector = ratio[1];
  return 0;
}

static TaskIndex indexOfMixed(rtFuncHandle function, unsigned type) {
  unsigned short cube = 0;
  unsigned short vector = 0;
  if (AscendCFunctionGetMetaInfoCoreRation(function, &cube, &vector) != 0)
    return kAivOnly;
  if (type == K_TYPE_MIX_AIV_MAIN)
    return cube == 0 && vector == 1 ? kMixAivOnly : kAivOnly;
  return cube == 1 && vector <= 2 ? std::array{kMixAicOnly, kMixOneToOne, kMixOneToTwo}[vector] : kAivOnly;
}

uint32_t AscendCGetProfkTypeImpl(rtFuncHandle function) {
  const auto crossesCores = [&] {
    unsigned flag = 0;
    return AscendCFunctionGetMetaInfoCrossCoreType(function, &flag) == 0 && flag == 1;
  };
  unsigned type = 0;
  switch (AscendCFunctionGetMetaInfoKtype(function, &type) == 0 ? type : K_TYPE_MAX) {
  case K_TYPE_AICORE:
    return kCube;
  case K_TYPE_AIV:
  case K_TYPE_AIV_ROLLBACK:
    return crossesCores() ? kMixAivOnly : kAivOnly;
  case K_TYPE_AIC:
  case K_TYPE_AIC_ROLLBACK:
    return crossesCores() ? kMixAicOnly : kAicOnly;
  case K_TYPE_MIX_AIC_MAIN:
  case K_TYPE_MIX_AIV_MAIN:
    return indexOfMixed(function, type);
  default:
    return kAivOnly;
  }
}
