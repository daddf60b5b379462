// Meetings of cores, and copies and signals between devices.
#pragma once

#include "pto/instructions/shim.hpp"

namespace pto::comm {

enum class NotifyOp : uint8_t { AtomicAdd, Set };
enum class WaitCmp : uint8_t { EQ, NE, GT, GE, LT, LE };
enum class ReduceOp : uint8_t { Sum, Max, Min };
enum class DmaEngine : uint8_t { SDMA };

using Signal = GlobalTensor<int32_t, Shape<1, 1, 1, 1, 1>, Stride<1, 1, 1, 1, 1>>;

template <int Rows, int Cols>
struct Signal2D : GlobalTensor<int32_t, Shape<1, 1, 1, Rows, Cols>, Stride<1, 1, 1, DYNAMIC, 1>> {
  Signal2D(int32_t *words, int pitch = Cols) : Signal2D::GlobalTensor(words, {}, {pitch}) {}
};

PW_PLAIN(TNOTIFY, (AnyTensor signal, int32_t value, NotifyOp op), "comm.tnotify", signal, value, static_cast<int>(op))
PW_PLAIN(TWAIT, (AnyTensor signal, int32_t value, WaitCmp cmp), "comm.twait", signal, value, static_cast<int>(cmp))
template <typename...>
bool TTEST(AnyTensor signal, int32_t value, WaitCmp cmp, PW_EVENTS) {
  return pw::bridge::run(place, "comm.ttest", {signal, value, static_cast<int>(cmp)}) != 0;
}

PW_OPTION_FIRST(TPUT, (AnyTensor dst, AnyTensor src, AnyTile ping), "comm.tput", dst, src, ping, {},
                Given::get(AtomicType{}))
PW_OPTION_FIRST(TPUT, (AnyTensor dst, AnyTensor src, AnyTile ping, AnyTile pong), "comm.tput", dst, src, ping, pong,
                Given::get(AtomicType{}))
PW_PLAIN(TPUT, (AnyTensor dst, AnyTensor src, AnyTile ping, AtomicType atomic), "comm.tput", dst, src, ping, {},
         static_cast<int>(atomic))
PW_PLAIN(TGET, (AnyTensor dst, AnyTensor src, AnyTile ping), "comm.tget", dst, src, ping, {})
PW_PLAIN(TGET, (AnyTensor dst, AnyTensor src, AnyTile ping, AnyTile pong), "comm.tget", dst, src, ping, pong)

// One view for each rank, in an array that the caller keeps.
template <typename View>
class ParallelGroup : public pw::bridge::Tensors {
public:
  using value_type = View;
  static_assert(sizeof(View) == sizeof(pw::bridge::Tensor), "a group is made of GlobalTensors");

  ParallelGroup(View *views = nullptr, int size = 0, int rootIndex = -1) : Tensors{views, size, rootIndex} {}
  static ParallelGroup Create(View *views, int size, int rootIndex) { return {views, size, rootIndex}; }

  int GetSize() const { return count; }
  int GetRootIdx() const { return root; }
  bool empty() const { return count == 0; }
  View &operator[](int rank) const { return const_cast<View *>(static_cast<const View *>(members))[rank]; }
};

using AnyGroup = const pw::bridge::Tensors &;

#define PW_COLLECTIVE(NAME, mnemonic)                                                                                  \
  PW_PLAIN(NAME, (AnyGroup group, AnyTensor own, AnyTile ping), mnemonic, own, ping, {}, group)                        \
  PW_PLAIN(NAME, (AnyGroup group, AnyTensor own, AnyTile ping, AnyTile pong), mnemonic, own, ping, pong, group)
PW_COLLECTIVE(TBROADCAST, "comm.tbroadcast")
PW_COLLECTIVE(TGATHER, "comm.tgather")
PW_COLLECTIVE(TSCATTER, "comm.tscatter")
#undef PW_COLLECTIVE
PW_PLAIN(TREDUCE, (AnyGroup group, AnyTensor dst, AnyTile acc, AnyTile ping, ReduceOp op), "comm.treduce", dst, acc,
         ping, {}, group, static_cast<int>(op), group.root)
PW_PLAIN(TREDUCE, (AnyGroup group, AnyTensor dst, AnyTile acc, AnyTile ping, AnyTile pong, ReduceOp op), "comm.treduce",
         dst, acc, ping, pong, group, static_cast<int>(op), group.root)

// A session and an event are each one word of the instruction set's.
struct AsyncSession {
  uint64_t word = 0;
};

struct AsyncEvent {
  uint64_t handle = 0;

  bool valid() const { return handle != 0; }
  bool Wait(const AsyncSession &session, PW_HERE) const {
    return pw::bridge::run(place, "comm.wait_async_event", {AnyNumber(handle), AnyNumber(session.word)}) != 0;
  }
  bool Test(const AsyncSession &session, PW_HERE) const {
    return pw::bridge::run(place, "comm.test_async_event", {AnyNumber(handle), AnyNumber(session.word)}) != 0;
  }
};

namespace sdma {
struct SdmaBaseConfig {
  uint64_t block_bytes;
  uint64_t comm_block_offset;
  uint32_t queue_num;
};
} // namespace sdma

template <DmaEngine = DmaEngine::SDMA>
bool BuildAsyncSession(AnyTile scratch, uint8_t *workspace, AsyncSession &session, uint32_t eventId = 0,
                       const sdma::SdmaBaseConfig &config = {}, uint32_t /*channelGroup*/ = 0, PW_HERE) {
  session.word = pw::bridge::run(
      place, "comm.build_async_session",
      {scratch, {workspace, pw::bridge::Element::U8}, AnyNumber(eventId), AnyNumber(config.comm_block_offset)});
  return true;
}
template <DmaEngine = DmaEngine::SDMA>
AsyncEvent TPUT_ASYNC(AnyTensor dst, AnyTensor src, const AsyncSession &session, PW_EVENTS) {
  return {pw::bridge::run(place, "comm.tput_async", {dst, src, AnyNumber(session.word)})};
}
template <DmaEngine = DmaEngine::SDMA>
AsyncEvent TGET_ASYNC(AnyTensor dst, AnyTensor src, const AsyncSession &session, PW_EVENTS) {
  return {pw::bridge::run(place, "comm.tget_async", {dst, src, AnyNumber(session.word)})};
}

} // namespace pto::comm

namespace pto {

struct PrefetchAsyncContext {
  comm::AsyncSession session;

  explicit PrefetchAsyncContext(uint8_t *workspace = nullptr, PW_HERE)
      : session{pw::bridge::run(place, "make_prefetch_async_context", {{workspace, pw::bridge::Element::U8}})} {}
  comm::AsyncSession &GetSession() { return session; }
};

template <typename...>
comm::AsyncEvent TPREFETCH_ASYNC(AnyTensor src, PrefetchAsyncContext &context, PW_EVENTS) {
  return {pw::bridge::run(place, "tprefetch_async", {src, AnyNumber(context.session.word)})};
}

// These tell the vendor's loader which cores a kernel has; here `cc` does.
#define PTO_SYNCALL_AIC_KERNEL_META(kernel) static_assert(true)
#define PTO_SYNCALL_AIV_KERNEL_META(kernel) static_assert(true)
#define PTO_SYNCALL_MIX_AIC_KERNEL_META(kernel, cubeCores, vectorCores) static_assert(true)

template <SyncCoreType Cores = SyncCoreType::AIVOnly>
void SYNCALL(PW_HERE) {
  pw::bridge::run(place, "syncall", {{}, {}, static_cast<int>(Cores)});
}
template <SyncAllMode Mode, SyncCoreType Cores = SyncCoreType::AIVOnly>
void SYNCALL(AnyTensor workspace, int32_t usedCores = 0, PW_HERE) {
  if constexpr (Mode == SyncAllMode::Hard)
    SYNCALL<Cores>(place);
  else
    pw::bridge::run(place, "syncall", {workspace, usedCores, static_cast<int>(Cores)});
}

} // namespace pto
