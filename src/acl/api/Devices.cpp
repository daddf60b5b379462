#include "acl/Allocations.h"
#include "acl/Board.h"
#include "acl/Contexts.h"
#include "isa/Descriptors.h"
#include "runtime/rt.h"

#include <llvm/Support/FileSystem.h>

using namespace pw;
using namespace pw::acl;

namespace {

enum class Life : uint8_t { Fresh, Initialized, Finalized };
std::atomic<Life> life = Life::Fresh;

constexpr uint32_t kSyncAreaBytes = 4096;

// Kernels only hand it on: the device keeps its cross-core flags itself.
void *syncArea() {
  currentContext();
  if (board().arch == Arch::A5)
    refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, {board().soc, " has no area for synchronization across cores"});
  static void *const area = allocate(Side::Device, kSyncAreaBytes, /*isLasting=*/true);
  return area;
}

int64_t valueOf(aclrtDevAttr attribute) {
  switch (attribute) {
  case ACL_DEV_ATTR_AICORE_CORE_NUM:
  case ACL_DEV_ATTR_CUBE_CORE_NUM:
    return board().cores.cube;
  case ACL_DEV_ATTR_VECTOR_CORE_NUM:
    return board().cores.vector;
  case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:
    return capacityOf(Memory::Vec, board().arch.value_or(Arch::A3));
  case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
    return kDeviceMemoryBytes;
  }
  refuse(ACL_ERROR_RT_PARAM_INVALID, {"the virtual NPU has no attribute ", static_cast<int>(attribute)});
}

void initialize(const char *configPath) {
  if (configPath && *configPath && !llvm::sys::fs::is_regular_file(configPath))
    refuse(ACL_ERROR_INVALID_FILE, {"there is no file '", configPath, "'"});
  if (life.exchange(Life::Initialized) == Life::Initialized)
    refuse(ACL_ERROR_REPEAT_INITIALIZE, {"ACL is initialized already"});
}

void finalize() {
  if (life.exchange(Life::Finalized) == Life::Finalized)
    refuse(ACL_ERROR_REPEAT_FINALIZE, {"ACL is finalized already"});
}

void synchronizeDevice(int32_t timeout) {
  const std::vector<Mark> marks = markStreams(currentContext().device);
  for (const Mark &mark : marks)
    mark.awaitWithin(timeout, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
  for (const Mark &mark : marks)
    mark.synchronize();
}

} // namespace

aclError aclInit(const char *configPath) { return PW_SERVE(initialize(configPath)); }
aclError aclFinalize() { return PW_SERVE(finalize()); }

float aclFloat16ToFloat(aclFloat16 value) { return static_cast<float>(isa::Scalar{Element::F16, value}.asReal()); }
aclFloat16 aclFloatToFloat16(float value) { return isa::Scalar::ofReal(value, Element::F16).bits; }

const char *aclrtGetSocName() { return board().soc.c_str(); }

aclError aclrtGetDeviceCount(uint32_t *count) { return PW_SERVE(*required(count, "count") = settings().deviceCount); }
aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t *value) {
  return PW_SERVE(requireDevice(deviceId); *required(value, "value") = valueOf(attr));
}
aclError aclrtGetRunMode(aclrtRunMode *mode) { return PW_SERVE(*required(mode, "mode") = ACL_HOST); }
aclError aclrtSetDevice(int32_t deviceId) { return PW_SERVE(openDevice(deviceId)); }
aclError aclrtGetDevice(int32_t *deviceId) {
  return PW_SERVE(*required(deviceId, "deviceId") = currentContext().device);
}
aclError aclrtResetDevice(int32_t deviceId) { return PW_SERVE(closeDevice(deviceId, /*isForced=*/false)); }
aclError aclrtResetDeviceForce(int32_t deviceId) { return PW_SERVE(closeDevice(deviceId, /*isForced=*/true)); }
aclError aclrtSynchronizeDevice() { return PW_SERVE(synchronizeDevice(-1)); }
aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout) { return PW_SERVE(synchronizeDevice(timeout)); }
aclError aclrtGetHardwareSyncAddr(void **address) { return PW_SERVE(*required(address, "address") = syncArea()); }

aclError aclrtCreateContext(aclrtContext *context, int32_t deviceId) {
  return PW_SERVE(required(context, "context"); *context = createContext(deviceId));
}
aclError aclrtDestroyContext(aclrtContext context) { return PW_SERVE(destroyContext(context)); }
aclError aclrtSetCurrentContext(aclrtContext context) { return PW_SERVE(useContext(context)); }
aclError aclrtGetCurrentContext(aclrtContext *context) {
  return PW_SERVE(*required(context, "context") = currentContextHandle());
}
aclError aclrtCtxGetCurrentDefaultStream(aclrtStream *stream) {
  return PW_SERVE(*required(stream, "stream") = currentContext().defaultStream);
}

rtError_t rtSetDevice(int32_t deviceId) { return PW_SERVE(openDevice(deviceId)); }
rtError_t rtGetAiCoreCount(uint32_t *count) { return PW_SERVE(*required(count, "count") = board().cores.cube); }
rtError_t rtGetC2cCtrlAddr(uint64_t *address, uint32_t *length) {
  return PW_SERVE(*required(address, "address") = reinterpret_cast<uint64_t>(syncArea());
                  *required(length, "length") = kSyncAreaBytes);
}
