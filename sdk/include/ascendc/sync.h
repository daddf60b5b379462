// Flags and barriers within a core and between cores, and the scalar cache.
#pragma once

#include "ascendc/checks.h"

namespace AscendC {

template <HardEvent Event>
void SetFlag(int32_t id, PW_HERE) {
  pw::ascendc::setFlag(PW_CALL("SetFlag"), Event, id);
}
template <HardEvent Event>
void WaitFlag(int32_t id, PW_HERE) {
  pw::ascendc::waitFlag(PW_CALL("WaitFlag"), Event, id);
}
template <pipe_t Pipe>
void PipeBarrier(PW_HERE) {
  pw::ascendc::barrier(PW_CALL("PipeBarrier"), Pipe);
}

template <pipe_t From, pipe_t To>
struct TQueSync {
  void SetFlag(int32_t id, PW_HERE) { pw::ascendc::setFlag(PW_CALL("SetFlag"), From, To, id); }
  void WaitFlag(int32_t id, PW_HERE) { pw::ascendc::waitFlag(PW_CALL("WaitFlag"), From, To, id); }
};

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

template <MemDsbT Scope>
void DataSyncBarrier(PW_HERE) {
  if (Scope != MemDsbT::UB)
    pw::ascendc::awaitScalarAccesses(PW_CALL("DataSyncBarrier"));
}

template <uint8_t Mode, pipe_t Pipe>
void CrossCoreSetFlag(uint16_t id, PW_HERE) {
  pw::ascendc::setCrossCoreFlag(PW_CALL("CrossCoreSetFlag"), Mode, Pipe, id);
}
template <uint8_t Mode = 0, pipe_t Pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t id, PW_HERE) {
  pw::ascendc::waitCrossCoreFlag(PW_CALL("CrossCoreWaitFlag"), Pipe, id);
}

template <bool IsAivOnly = true>
void SyncAll(PW_HERE) {
  pw::ascendc::syncAll(PW_CALL("SyncAll"), IsAivOnly);
}
template <bool IsAivOnly = true>
void SyncAll(const GlobalTensor<int32_t> &gmWorkspace, const LocalTensor<int32_t> &ubWorkspace, int32_t usedCores = 0,
             PW_HERE) {
  pw::ascendc::syncAll(PW_CALL("SyncAll"), {gmWorkspace.operand(), ubWorkspace.operand()}, usedCores, IsAivOnly);
}

template <bool IsAivOnly = true>
void IBSet(const GlobalTensor<int32_t> &gmWorkspace, const LocalTensor<int32_t> &ubWorkspace, int32_t block,
           int32_t event, PW_HERE) {
  pw::ascendc::passToken(PW_CALL("IBSet"), {gmWorkspace.operand(), ubWorkspace.operand()}, block, event, IsAivOnly,
                         true);
}
template <bool IsAivOnly = true>
void IBWait(const GlobalTensor<int32_t> &gmWorkspace, const LocalTensor<int32_t> &ubWorkspace, int32_t block,
            int32_t event, PW_HERE) {
  pw::ascendc::passToken(PW_CALL("IBWait"), {gmWorkspace.operand(), ubWorkspace.operand()}, block, event, IsAivOnly,
                         false);
}

inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t> &gmWorkspace,
                                          const LocalTensor<int32_t> &ubWorkspace, PW_HERE) {
  pw::ascendc::beginTurns(PW_CALL("InitDetermineComputeWorkspace"), {gmWorkspace.operand(), ubWorkspace.operand()});
}
inline void WaitPreBlock(const GlobalTensor<int32_t> &gmWorkspace, const LocalTensor<int32_t> &ubWorkspace, PW_HERE) {
  pw::ascendc::awaitTurn(PW_CALL("WaitPreBlock"), {gmWorkspace.operand(), ubWorkspace.operand()});
}
inline void NotifyNextBlock(const GlobalTensor<int32_t> &gmWorkspace, const LocalTensor<int32_t> &ubWorkspace,
                            PW_HERE) {
  pw::ascendc::endTurn(PW_CALL("NotifyNextBlock"), {gmWorkspace.operand(), ubWorkspace.operand()});
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE };

// One group of vector cores waits until all of another have arrived. The workspace must start as zeros.
template <PipeMode Mode>
class GroupBarrier {
  static_assert(Mode == PipeMode::MTE3_MODE, "GroupBarrier has only MTE3_MODE");

public:
  GroupBarrier(GM_ADDR workspace, uint32_t arriving, uint32_t waiting, PW_HERE)
      : arrivals{{}, workspace}, departures{{}, workspace + CACHE_LINE_SIZE}, arriving(arriving), waiting(waiting) {
    const auto cores = static_cast<uint32_t>(GetBlockNum() * (ASCEND_IS_AIC ? 2 : GetTaskRatio()));
    CheckValueRange(arriving, 1, cores, "arriveSize", "GroupBarrier", place);
    CheckValueRange(waiting, 1, cores, "waitSize", "GroupBarrier", place);
  }

  void Arrive(uint32_t, PW_HERE) {
    pw::ascendc::awaitCounter(PW_CALL("Arrive"), departures, rounds++ * waiting);
    pw::ascendc::raiseCounter(PW_CALL("Arrive"), arrivals);
    hasArrived = true;
  }
  void Wait(uint32_t, PW_HERE) {
    rounds += hasArrived ? 0 : 1;
    hasArrived = false;
    pw::ascendc::awaitCounter(PW_CALL("Wait"), arrivals, rounds * arriving);
    pw::ascendc::raiseCounter(PW_CALL("Wait"), departures);
  }
  uint64_t GetWorkspaceLen() const { return uint64_t{arriving > waiting ? arriving : waiting} * 512; }

private:
  pw::ascendc::Global arrivals, departures;
  uint32_t arriving, waiting;
  uint32_t rounds = 0;
  bool hasArrived = false;
};

// These matter only in a SuperKernel, which overlaps one kernel with the next. Here each ends before the next starts.
template <pipe_t VectorPipe = PIPE_MTE3, pipe_t CubePipe = PIPE_FIX>
void SetNextTaskStart() {}
inline void WaitPreTaskEnd() {}
// The virtual NPU keeps its cross-core flags itself.
inline void SetSyncBaseAddr(uint64_t) {}

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine Lines, DcciDst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T> &tensor, PW_HERE) {
  pw::ascendc::flushCache(PW_CALL("DataCacheCleanAndInvalid"),
                          Lines == CacheLine::ENTIRE_DATA_CACHE ? nullptr : tensor.GetPhyAddr());
}
// The scalar unit reaches UB with no cache.
template <typename T, CacheLine, DcciDst = DcciDst::CACHELINE_UB>
void DataCacheCleanAndInvalid(const LocalTensor<T> &) {}

template <typename T>
T ReadGmByPassDCache(T *address, PW_HERE) {
  return pw::sdk::fromBits<std::remove_cv_t<T>>(
      pw::ascendc::loadPastCache(PW_CALL("ReadGmByPassDCache"), {pw::ascendc::typeOf<T>(), address}));
}
template <typename T>
void WriteGmByPassDCache(T *address, PrimT<T> value, PW_HERE) {
  pw::ascendc::storePastCache(PW_CALL("WriteGmByPassDCache"), {pw::ascendc::typeOf<T>(), address},
                              pw::ascendc::bitsOf(value));
}

// Preloads change only how long a kernel takes, and the timing model has neither cache.
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t> &, T) {}
inline void ICachePreLoad(int64_t) {}
inline int64_t GetICachePreloadStatus() { return 0; }

} // namespace AscendC
