// The older way to run a kernel in the vendor's CPU mode, with no ACL calls: `ICPU_RUN_KF` on memory from `GmAlloc`.
#pragma once

#include "kernel_operator.h"
#include "pipewright/kernel.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE };

#pragma GCC visibility push(default)
namespace pw::ascendc {

// The host may read and write it between launches. Null if there is no room.
void *allocateShared(size_t bytes);
void freeShared(void *start);
// In each block, for the launches that follow.
void setCores(uint16_t cubeCores, uint16_t vectorCores);
// Runs `call(closure)` on the cores that are set, or else lets it launch its kernel as `<<<>>>` would. Waits for the
// end.
void runKernel(const char *name, bridge::Place place, int64_t blocks, void (*call)(const void *), const void *closure);

} // namespace pw::ascendc
#pragma GCC visibility pop

namespace pw::ascendc {

template <typename Kernel, typename... Arguments>
void runKernelWith(TextAt name, Kernel kernel, int64_t blocks, Arguments... arguments) {
  static_assert(sizeof...(Arguments) <= 32, "ICPU_RUN_KF takes at most 32 arguments");
  const auto closure = [&] { kernel(arguments...); };
  runKernel(
      name.text, name.place, blocks, [](const void *held) { (*static_cast<decltype(&closure)>(held))(); }, &closure);
}

} // namespace pw::ascendc

namespace AscendC {

using ::KernelMode;

inline void *GmAlloc(size_t bytes) { return pw::ascendc::allocateShared(bytes); }
inline void GmFree(void *start) { pw::ascendc::freeShared(start); }
inline void SetKernelMode(KernelMode mode) {
  pw::ascendc::setCores(mode == KernelMode::AIV_MODE ? 0 : 1,
                        mode == KernelMode::AIC_MODE ? 0 : (mode == KernelMode::MIX_MODE ? 2 : 1));
}

} // namespace AscendC

#define ICPU_SET_TILING_KEY(key) ::pipewright::setDefaultTilingKey(key)
#define ICPU_RUN_KF(kernel, ...)                                                                                       \
  ::pw::ascendc::runKernelWith(#kernel, [](auto... arguments) { kernel(arguments...); }, __VA_ARGS__)
