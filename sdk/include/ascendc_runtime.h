// The launch layer that generated host stubs call. A result is 0, or the code of the first ACL call that has failed.
#pragma once

#include "acl/acl.h"
#include "runtime/rt.h"

#define ASCENDC_SUCCESS 0
#define ASCENDC_ERR_RUNTIME_ERROR 1

#pragma GCC visibility push(default)
extern "C" {

// `type` is 1 for vector cores, 2 for cube cores, and anything else for both.
uint32_t RegisterAscendBinary(const char *bytes, size_t size, uint32_t type, void **binary);
int32_t AscendDevBinaryLazyRegister(const char *bytes, size_t size, void **binary);
int UnregisterAscendBinary(void *binary);
int32_t AscendGetFuncFromBinary(void *binary, const char *name, void **function);

uint32_t AllocAscendMemDevice(void **address, uint64_t size);
uint32_t FreeAscendMemDevice(void *address);
uint32_t GetAscendCoreSyncAddr(void **address);
uint32_t GetCoreNumForMixVectorCore(uint32_t *aiCores, uint32_t *vectorCores);
// `builtFor` is in lower case. `message` has 1024 bytes, and is filled only if the families differ.
bool AscendCheckSoCVersion(const char *builtFor, char *message);

// `args` is the packed arguments themselves, of `size` bytes.
uint32_t LaunchAscendKernel(void *binary, uint64_t key, uint32_t numBlocks, void **args, uint32_t size,
                            rtStream_t stream);
// 1 on a SoC that cannot run the kernel.
int32_t AscendLaunchKernelWithHostArgs(void *function, uint32_t numBlocks, void *stream, void *hostArgs,
                                       size_t argsSize, uint32_t dynamicUbBytes);
// Runs some blocks on the AI cores, and beside them others on the vector cores.
uint32_t LaunchAscendKernelForVectorCore(const char *opType, void *binary, uint64_t key, void **args, uint32_t size,
                                         rtStream_t stream, bool enableProf, uint32_t aicNumBlocks,
                                         uint32_t aivNumBlocks, uint32_t aivNumBlocksOffset);
// Frees what that keeps for a stream.
void StreamStateCallback(aclrtStream stream, aclrtStreamState state, void *unused);

enum : unsigned {
  K_TYPE_AICORE = 1,
  K_TYPE_AIC,
  K_TYPE_AIV,
  K_TYPE_MIX_AIC_MAIN,
  K_TYPE_MIX_AIV_MAIN,
  K_TYPE_AIC_ROLLBACK,
  K_TYPE_AIV_ROLLBACK,
  K_TYPE_MAX,
};

uint32_t AscendCFunctionGetMetaInfoKtype(rtFuncHandle function, unsigned *type);
uint32_t AscendCFunctionGetMetaInfoCrossCoreType(rtFuncHandle function, unsigned *usesCrossCoreSync);
uint32_t AscendCFunctionGetMetaInfoCoreRation(rtFuncHandle function, unsigned short *cube, unsigned short *vector);
// The kernel's `index` for ReportAscendProf.
uint32_t AscendCGetProfkTypeImpl(rtFuncHandle function);

void AscendProfRegister(void);
bool GetAscendProfStatus(void);
void StartAscendProf(const char *name, uint64_t *start);
// Throws std::out_of_range for an index above 11.
void ReportAscendProf(const char *name, uint32_t numBlocks, uint32_t index, uint64_t start);
}
#pragma GCC visibility pop
