#include "ascendc_runtime.h"
#include "launch/Check.h"

#include <array>

static aclrtBinaryLoadOption magicOption(uint32_t magic) { return {ACL_RT_BINARY_LOAD_OPT_MAGIC, {.magic = magic}}; }

uint32_t RegisterAscendBinary(const char *bytes, size_t size, uint32_t type, void **binary) {
  constexpr std::array kMagics{ACL_RT_BINARY_MAGIC_ELF_AICORE, ACL_RT_BINARY_MAGIC_ELF_VECTOR_CORE,
                               ACL_RT_BINARY_MAGIC_ELF_CUBE_CORE};
  aclrtBinaryLoadOption magic = magicOption(kMagics[type < kMagics.size() ? type : 0]);
  const aclrtBinaryLoadOptions options{&magic, 1};
  return aclrtBinaryLoadFromData(bytes, size, &options, binary);
}

int32_t AscendDevBinaryLazyRegister(const char *bytes, size_t size, void **binary) {
  std::array each{magicOption(ACL_RT_BINARY_MAGIC_ELF_AICORE),
                  aclrtBinaryLoadOption{ACL_RT_BINARY_LOAD_OPT_LAZY_LOAD, {.isLazyLoad = 1}}};
  const aclrtBinaryLoadOptions options{each.data(), each.size()};
  return aclrtBinaryLoadFromData(bytes, size, &options, binary);
}

int UnregisterAscendBinary(void *binary) { return aclrtBinaryUnLoad(binary); }

int32_t AscendGetFuncFromBinary(void *binary, const char *name, void **function) {
  return aclrtBinaryGetFunction(binary, name, function);
}

uint32_t AllocAscendMemDevice(void **address, uint64_t size) {
  return aclrtMalloc(address, size,
                     static_cast<aclrtMemMallocPolicy>(ACL_MEM_MALLOC_HUGE_ONLY | ACL_MEM_TYPE_HIGH_BAND_WIDTH));
}

uint32_t FreeAscendMemDevice(void *address) { return aclrtFree(address); }
uint32_t GetAscendCoreSyncAddr(void **address) { return aclrtGetHardwareSyncAddr(address); }

uint32_t GetCoreNumForMixVectorCore(uint32_t *aiCores, uint32_t *vectorCores) {
  if (!aiCores || !vectorCores)
    return ACL_ERROR_INVALID_PARAM;
  int32_t device = 0;
  PW_CHECK(aclrtGetDevice(&device));
  for (const auto &[count, attribute] :
       {std::pair{aiCores, ACL_DEV_ATTR_AICORE_CORE_NUM}, {vectorCores, ACL_DEV_ATTR_VECTOR_CORE_NUM}}) {
    int64_t value = 0;
    PW_CHECK(aclrtGetDeviceInfo(device, attribute, &value));
    *count = value;
  }
  return 0;
}
