// The few calls of the layer below ACL that host programs and the launch layer make. They return ACL's codes.
#pragma once

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t rtError_t;
typedef void *rtStream_t;
typedef void *rtFuncHandle;

static const int32_t RT_ERROR_NONE = 0;

rtError_t rtSetDevice(int32_t deviceId);
rtError_t rtGetAiCoreCount(uint32_t *count);
rtError_t rtStreamCreate(rtStream_t *stream, int32_t priority);
rtError_t rtStreamDestroy(rtStream_t stream);
rtError_t rtStreamSynchronize(rtStream_t stream);
// The area for synchronization across cores, which A5 does not have.
rtError_t rtGetC2cCtrlAddr(uint64_t *address, uint32_t *length);

typedef enum rtFunctionMetaType {
  // One uint32_t: a K_TYPE_ value.
  RT_FUNCTION_TYPE_KERNEL_TYPE = 1,
  // One uint32_t: 1 if the kernel synchronizes across cores.
  RT_FUNCTION_TYPE_CROSS_CORE = 2,
  // Two uint16_t: the cube and vector cores of a block.
  RT_FUNCTION_TYPE_MIX_TASK_RATION = 3,
} rtFunctionMetaType;

rtError_t rtFunctionGetMetaInfoSize(rtFuncHandle function, rtFunctionMetaType type, size_t *size);
rtError_t rtFunctionGetMetaInfo(rtFuncHandle function, rtFunctionMetaType type, void *data, uint32_t length);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop
