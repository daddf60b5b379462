// ICPU_RUN_KF and its memory, over the ACL runtime.

#include "acl/acl.h"
#include "tikicpulib.h"

#include <optional>
#include <string>

namespace pw::ascendc {
namespace {

struct Cores {
  uint16_t cube, vector;
};
thread_local std::optional<Cores> chosenCores;

struct Closure {
  void (*call)(const void *);
  const void *held;
};

void runClosure(const void *packed) {
  const auto &closure = *static_cast<const Closure *>(packed);
  closure.call(closure.held);
}

void openDevice() {
  if (int32_t device = 0; aclrtGetDevice(&device) != ACL_SUCCESS)
    aclrtSetDevice(0);
}

} // namespace

void *allocateShared(size_t bytes) {
  openDevice();
  void *start = nullptr;
  aclrtMalloc(&start, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  return start;
}

void freeShared(void *start) { aclrtFree(start); }
void setCores(uint16_t cubeCores, uint16_t vectorCores) { chosenCores = {cubeCores, vectorCores}; }

void runKernel(const char *name, bridge::Place place, int64_t blocks, void (*call)(const void *), const void *closure) {
  openDevice();
  const pipewright::Launch launch(blocks, nullptr, nullptr, place.file, place.line);
  if (chosenCores) {
    static constexpr pipewright::KernelParameter kParameter{0, sizeof(Closure)};
    const auto [cube, vector] = *chosenCores;
    const std::string signature = name + std::to_string(cube) + std::to_string(vector);
    using enum pipewright::KernelType;
    Closure argument{call, closure};
    void *address = &argument;
    pipewright::Launch::queue(pipewright::registerKernel({.name = name,
                                                          .module = &kParameter,
                                                          .signature = signature.c_str(),
                                                          .type = cube == 0 ? Aiv : (vector == 0 ? Aic : MixAicMain),
                                                          .cubeCores = cube,
                                                          .vectorCores = vector,
                                                          .parameters = &kParameter,
                                                          .parameterCount = 1,
                                                          .cube = cube != 0 ? runClosure : nullptr,
                                                          .vector = vector != 0 ? runClosure : nullptr}),
                              &address);
  } else {
    call(closure);
  }
  aclrtSynchronizeDevice();
}

} // namespace pw::ascendc
