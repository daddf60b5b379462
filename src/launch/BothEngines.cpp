// One kernel on the AI cores and the vector cores at once. A stream's side stream runs the second part:
//
//   main:  record forked ── launch on AI cores ─────────────────────────── wait joined
//   side:        └─ wait forked ── launch on vector cores ── record joined ─┘

#include "launch/BothEngines.h"

#include "acl/Lasting.h"
#include "ascendc_runtime.h"
#include "launch/Check.h"
#include "launch/TaskIndex.h"

#include <array>
#include <map>
#include <memory>
#include <mutex>

namespace {

struct Side {
  aclError makeWhatIsMissing() {
    if (!stream)
      PW_CHECK(aclrtCreateStreamWithConfig(&stream, 0, ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC));
    for (aclrtEvent *event : {&forked, &joined})
      if (!*event)
        PW_CHECK(aclrtCreateEventExWithFlag(event, ACL_EVENT_SYNC));
    return 0;
  }

  std::mutex mutex;
  aclrtStream stream = nullptr;
  aclrtEvent forked = nullptr;
  aclrtEvent joined = nullptr;
};

class Sides {
public:
  std::shared_ptr<Side> of(aclrtStream main) {
    const std::scoped_lock lock(mutex);
    return byMain.try_emplace(main, std::make_shared<Side>()).first->second;
  }

  std::shared_ptr<Side> remove(aclrtStream main) {
    const std::scoped_lock lock(mutex);
    const auto node = byMain.extract(main);
    return node ? node.mapped() : nullptr;
  }

private:
  std::mutex mutex;
  std::map<aclrtStream, std::shared_ptr<Side>> byMain;
};

} // namespace

void StreamStateCallback(aclrtStream stream, aclrtStreamState state, void *) {
  const std::shared_ptr<Side> side =
      state == ACL_RT_STREAM_STATE_DESTROY_PRE ? pw::acl::lasting<Sides>().remove(stream) : nullptr;
  if (!side)
    return;
  const std::scoped_lock lock(side->mutex);
  if (side->stream)
    aclrtDestroyStream(side->stream);
  for (aclrtEvent event : {side->forked, side->joined})
    if (event)
      aclrtDestroyEvent(event);
}

aclError pw::launch::runOnBothEngines(aclrtStream stream,
                                      llvm::function_ref<aclError(aclrtStream, aclrtEngineType)> launchPart) {
  // The vendor spells the name so.
  static const aclError registered = aclrtRegStreamStateCallback("AscendCDestroySteam", StreamStateCallback, nullptr);
  PW_CHECK(registered);
  if (!stream)
    PW_CHECK(aclrtCtxGetCurrentDefaultStream(&stream));
  const std::shared_ptr<Side> side = pw::acl::lasting<Sides>().of(stream);
  const std::scoped_lock lock(side->mutex);
  PW_CHECK(side->makeWhatIsMissing());
  PW_CHECK(aclrtRecordEvent(side->forked, stream));
  PW_CHECK(aclrtStreamWaitEvent(side->stream, side->forked));
  PW_CHECK(launchPart(stream, ACL_RT_ENGINE_TYPE_AIC));
  PW_CHECK(launchPart(side->stream, ACL_RT_ENGINE_TYPE_AIV));
  PW_CHECK(aclrtRecordEvent(side->joined, side->stream));
  return aclrtStreamWaitEvent(stream, side->joined);
}

uint32_t LaunchAscendKernelForVectorCore(const char *opType, void *binary, uint64_t key, void **args, uint32_t size,
                                         rtStream_t stream, bool enableProf, uint32_t aicNumBlocks,
                                         uint32_t aivNumBlocks, uint32_t aivNumBlocksOffset) {
  aclrtFuncHandle function = nullptr;
  PW_CHECK(aclrtBinaryGetFunctionByEntry(binary, key, &function));
  return pw::launch::runOnBothEngines(stream, [&](aclrtStream on, aclrtEngineType engine) {
    const bool isVector = engine == ACL_RT_ENGINE_TYPE_AIV;
    const uint32_t blocks = isVector ? aivNumBlocks : aicNumBlocks;
    const uint32_t offset = isVector ? aivNumBlocksOffset : 0;
    std::array attributes{aclrtLaunchKernelAttr{ACL_RT_LAUNCH_KERNEL_ATTR_ENGINE_TYPE, {.engineType = engine}},
                          aclrtLaunchKernelAttr{ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET, {.blockDimOffset = offset}}};
    aclrtLaunchKernelCfg config{attributes.data(), attributes.size()};
    uint64_t start = 0;
    StartAscendProf(opType, &start);
    PW_CHECK(aclrtLaunchKernelWithHostArgs(function, blocks, on, &config, static_cast<void *>(args), size, nullptr, 0));
    if (enableProf)
      ReportAscendProf(opType, blocks, isVector ? pw::launch::kVector : pw::launch::kCube, start);
    return 0;
  });
}
