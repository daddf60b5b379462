// Filling global memory, through the part of UB that TPipe has not handed out.
#pragma once

#include "ascendc/copy.h"
#include "ascendc/elementwise.h"
#include "ascendc/pipe.h"
#include "ascendc/sync.h"

namespace AscendC {

template <typename T>
void InitOutput(const GlobalTensor<T> &dst, uint64_t count, PrimT<T> value = 0, PW_HERE) {
  if (ASCEND_IS_AIC || count == 0)
    return;
  constexpr uint32_t kMostStaged = MAX_REPEAT_TIMES * ONE_BLK_SIZE / sizeof value;
  LocalTensor<T> staged;
  PopStackBuffer<T, TPosition::LCM>(staged, place);
  const uint32_t step = Std::max(Std::min(staged.GetSize(), kMostStaged), 1);
  Duplicate(staged, value, step, place);
  const TEventID id = TPipe::FetchEventID(HardEvent::V_MTE3, place);
  SetFlag<HardEvent::V_MTE3>(id, place);
  WaitFlag<HardEvent::V_MTE3>(id, place);
  for (uint64_t done = 0; done < count; done += step) {
    const auto bytes = static_cast<uint32_t>(Std::min(count - done, step) * sizeof value);
    DataCopyPad(dst[done], staged, DataCopyExtParams(1, bytes, 0, 0, 0), place);
  }
}

template <typename T>
void Fill(const GlobalTensor<T> &dst, uint64_t count, PrimT<T> value, PW_HERE) {
  InitOutput(dst, count, value, place);
  PipeBarrier<PIPE_MTE3>(place);
}
template <typename T>
void InitGlobalMemory(const GlobalTensor<T> &dst, uint64_t count, PrimT<T> value, PW_HERE) {
  Fill(dst, count, value, place);
}

} // namespace AscendC
