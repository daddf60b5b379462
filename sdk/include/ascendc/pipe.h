// TPipe, and the queues, buffers and pools that it gives memory to. Queues order their pipes with real flags.
#pragma once

#include "ascendc/standard.h"
#include "ascendc/tensor.h"

namespace AscendC {
class TPipe;
}

namespace pw::ascendc {

// Around a queue that names only where its buffers lie.
constexpr Path pathAround(TPosition position) {
  switch (position) {
  case TPosition::VECIN:
  case TPosition::A1:
  case TPosition::B1:
  case TPosition::C1:
    return {TPosition::GM, position};
  case TPosition::A2:
  case TPosition::B2:
  case TPosition::C2:
  case TPosition::C2PIPE2GM:
    return {TPosition::A1, position};
  case TPosition::VECOUT:
  case TPosition::CO1:
  case TPosition::CO2:
    return {position, TPosition::GM};
  default:
    return {position, position};
  }
}

// What a pool of the kernel's own passes to a queue.
struct PoolHandle {
  Handle pool;
};

// What TQueBind and TBuf share.
template <TPosition From, TPosition To, int32_t Depth>
class BufferOwner {
public:
  // For a pool of the kernel's own, which says how many buffers there are and then where each lies.
  void InitStartBufHandle(PoolHandle handle, uint8_t count, uint32_t, PW_HERE) {
    queue = openQueue(PW_CALL("InitStartBufHandle"), handle.pool, {From, To}, Depth, count, 0);
  }
  void InitBufHandle(const void *, uint32_t index, PoolHandle, uint32_t address, uint32_t bytes, PW_HERE) {
    placeBuffer(PW_CALL("InitBufHandle"), queue, index, address, AscendC::AlignUp(bytes, AscendC::ONE_BLK_SIZE));
  }

protected:
  friend class BufferSource;

  Handle queue = 0;
};

} // namespace pw::ascendc

namespace AscendC {

using TBufHandle = pw::ascendc::PoolHandle;
using TEventID = int8_t;
inline constexpr TEventID INVALID_TEVENTID = -1;

// Hints for the vendor's compiler, which change nothing here.
struct TQueConfig {
  bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
  uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false, enableLoopQueue = false;
};

constexpr TQueConfig GetTQueConfig(bool nd2nz, bool nz2nd, bool scmBlockGroup, uint32_t bufferLen,
                                   uint32_t bufferNumber, uint32_t consumerSize, const TPosition[],
                                   bool enableStaticEvtId, bool enableLoopQueue = false) {
  return {nd2nz, nz2nd, scmBlockGroup, bufferLen, bufferNumber, consumerSize, {}, enableStaticEvtId, enableLoopQueue};
}

template <TPosition From, TPosition To, int32_t Depth, auto Config = 0>
class TQueBind : public pw::ascendc::BufferOwner<From, To, Depth> {
public:
  template <typename T>
  LocalTensor<T> AllocTensor(PW_HERE) {
    return LocalTensor<T>(pw::ascendc::allocateTensor(PW_CALL("AllocTensor"), this->queue));
  }
  template <typename T>
  void AllocTensor(LocalTensor<T> &tensor, PW_HERE) {
    tensor = AllocTensor<T>(place);
  }

  template <TPosition Source, TPosition Target, typename T>
  bool EnQue(const LocalTensor<T> &tensor, PW_HERE) {
    pw::ascendc::enqueue(PW_CALL("EnQue"), this->queue, tensor.operand(), {Source, Target});
    return true;
  }
  template <typename T>
  bool EnQue(const LocalTensor<T> &tensor, PW_HERE) {
    return EnQue<From, To>(tensor, place);
  }

  template <TPosition Source, TPosition Target, typename T>
  LocalTensor<T> DeQue(PW_HERE) {
    return LocalTensor<T>(pw::ascendc::dequeue(PW_CALL("DeQue"), this->queue, {Source, Target}, nullptr));
  }
  template <typename T>
  LocalTensor<T> DeQue(PW_HERE) {
    return DeQue<From, To, T>(place);
  }
  template <typename T>
  void DeQue(LocalTensor<T> &tensor, PW_HERE) {
    pw::ascendc::dequeue(PW_CALL("DeQue"), this->queue, {From, To}, &tensor.operand());
  }

  template <typename T>
  void FreeTensor(const LocalTensor<T> &tensor, PW_HERE) {
    pw::ascendc::freeTensor(PW_CALL("FreeTensor"), this->queue, tensor.operand());
  }
  void FreeAllEvent(PW_HERE) { pw::ascendc::awaitFreedBuffers(PW_CALL("FreeAllEvent"), this->queue); }

  int32_t GetTensorCountInQue(PW_HERE) const {
    return pw::ascendc::countBuffers(PW_CALL("GetTensorCountInQue"), this->queue, TBufState::ENQUE);
  }
  bool HasTensorInQue(PW_HERE) const { return GetTensorCountInQue(place) > 0; }
  bool VacantInQue(PW_HERE) const { return GetTensorCountInQue(place) < Depth; }
  bool HasIdleBuffer(PW_HERE) const {
    return pw::ascendc::countBuffers(PW_CALL("HasIdleBuffer"), this->queue, TBufState::FREE) > 0;
  }
  template <typename T>
  TBufState GetState(const LocalTensor<T> &tensor, PW_HERE) const {
    return pw::ascendc::stateOf(PW_CALL("GetState"), tensor.operand());
  }
};

template <TPosition Position, int32_t Depth, auto Config = 0>
class TQue
    : public TQueBind<pw::ascendc::pathAround(Position).from, pw::ascendc::pathAround(Position).to, Depth, Config> {};

template <TPosition From, int32_t Depth = 1, auto Config = 0>
using TSCM = TQueBind<From, TPosition::TSCM, Depth, Config>;

// One buffer with no sync. It takes a queue's calls, so that a template can have either.
template <TPosition Position = TPosition::LCM>
class TBuf : public pw::ascendc::BufferOwner<Position, Position, 0> {
public:
  template <typename T>
  LocalTensor<T> Get(PW_HERE) const {
    return LocalTensor<T>(pw::ascendc::partOfBuffer(PW_CALL("Get"), this->queue, 0, -1));
  }
  template <typename T>
  LocalTensor<T> Get(uint32_t count, PW_HERE) const {
    return LocalTensor<T>(pw::ascendc::partOfBuffer(PW_CALL("Get"), this->queue, 0, pw::ascendc::bytesOf<T>(count)));
  }
  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byteOffset, PW_HERE) const {
    return LocalTensor<T>(
        pw::ascendc::partOfBuffer(PW_CALL("GetWithOffset"), this->queue, byteOffset, pw::ascendc::bytesOf<T>(count)));
  }

  template <typename T>
  LocalTensor<T> AllocTensor(PW_HERE) const {
    return Get<T>(place);
  }
  template <typename T>
  LocalTensor<T> DeQue(PW_HERE) const {
    return Get<T>(place);
  }
  template <typename T>
  void EnQue(const LocalTensor<T> &) const {}
  template <typename T>
  void FreeTensor(const LocalTensor<T> &) const {}
};

} // namespace AscendC

namespace pw::ascendc {

// What TPipe and TBufPool share.
class BufferSource {
public:
  template <TPosition From, TPosition To, int32_t Depth>
  bool InitBuffer(BufferOwner<From, To, Depth> &que, uint8_t count, uint32_t bytes, PW_HERE) {
    que.queue = openQueue(PW_CALL("InitBuffer"), pool, {From, To}, Depth, count, bytes);
    return true;
  }
  template <TPosition Position>
  bool InitBuffer(AscendC::TBuf<Position> &buffer, uint32_t bytes, PW_HERE) {
    return InitBuffer(buffer, 1, bytes, place);
  }
  // Each buffer is given by its address and its bytes. A pack leaves no room for the caller's line.
  template <TPosition From, TPosition To, int32_t Depth, auto Config, typename... Address, typename... Bytes>
  bool InitBuffer(AscendC::TQueBind<From, To, Depth, Config> &que, const std::tuple<Address, Bytes> &...buffers) {
    PW_HERE;
    InitBuffer(que, sizeof...(buffers), 0, place);
    uint32_t index = 0;
    (placeBuffer(PW_CALL("InitBuffer"), que.queue, index++, std::get<0>(buffers), std::get<1>(buffers)), ...);
    return true;
  }

  template <typename Part, typename Other>
  bool InitBufPool(Part &part, uint32_t bytes, Other &shared, PW_HERE) {
    open(PW_CALL("InitBufPool"), part, bytes, shared.source().pool);
    return true;
  }
  template <typename Part>
  bool InitBufPool(Part &part, uint32_t bytes, PW_HERE) {
    open(PW_CALL("InitBufPool"), part, bytes, 0);
    return true;
  }

  void Reset(PW_HERE) { resetPool(PW_CALL("Reset"), pool); }
  BufferSource &source() { return *this; }

  Handle pool = 0;

private:
  template <typename Part>
  void open(const Call &call, Part &part, uint32_t bytes, Handle shared) {
    part.source().pool = openPool(call, pool, Part::poolPos, bytes, Part::bufIDSize, shared);
  }
};

} // namespace pw::ascendc

namespace AscendC {

// The destructors wait for flags, and a fault there ends the launch by an exception.
template <TPosition Position, uint32_t MostBuffers = 4>
class TBufPool : public pw::ascendc::BufferSource {
public:
  static constexpr TPosition poolPos = Position;
  static constexpr uint32_t bufIDSize = MostBuffers;

  TBufPool(PW_HERE) : place(place) {}
  ~TBufPool() noexcept(false) { pw::ascendc::closePool(PW_CALL("~TBufPool"), pool, false); }

private:
  pw::bridge::Place place;
};

class TPipe : public pw::ascendc::BufferSource {
public:
  TPipe(PW_HERE) : place(place) { Init(place); }
  ~TPipe() noexcept(false) { close(PW_CALL("~TPipe"), true); }

  void Init(PW_HERE) {
    pool = pw::ascendc::openPipe(PW_CALL("TPipe"));
    pw::ascendc::currentPipe() = this;
  }
  void Destroy(PW_HERE) { close(PW_CALL("Destroy"), true); }
  void DestroyWithoutPipeAll(PW_HERE) { close(PW_CALL("DestroyWithoutPipeAll"), false); }

  // Event ids belong to the core, so these also work through a null `GetTPipePtr()`, as they do on the chip.
  template <HardEvent Event>
  static TEventID AllocEventID(PW_HERE) {
    return static_cast<TEventID>(pw::ascendc::allocateEvent(PW_CALL("AllocEventID"), Event));
  }
  template <HardEvent Event>
  static void ReleaseEventID(TEventID id, PW_HERE) {
    pw::ascendc::releaseEvent(PW_CALL("ReleaseEventID"), Event, id);
  }
  static TEventID FetchEventID(HardEvent event, PW_HERE) {
    return static_cast<TEventID>(pw::ascendc::firstFreeEvent(PW_CALL("FetchEventID"), event));
  }
  template <HardEvent Event>
  static TEventID FetchEventID(PW_HERE) {
    return FetchEventID(Event, place);
  }

private:
  void close(const pw::ascendc::Call &call, bool drainsPipes) {
    pw::ascendc::closePool(call, std::exchange(pool, 0), drainsPipes);
  }

  pw::bridge::Place place;
};

template <typename T, TPosition Position>
bool PopStackBuffer(LocalTensor<T> &rest, PW_HERE) {
  rest = LocalTensor<T>(pw::ascendc::restOfUb(PW_CALL("PopStackBuffer"), Position));
  return true;
}

} // namespace AscendC

// Makes the class around it a pool that places buffers itself.
#define EXTERN_IMPL_BUFPOOL(Pool, position, mostBuffers)                                                               \
public:                                                                                                                \
  static constexpr ::AscendC::TPosition poolPos = position;                                                            \
  static constexpr uint32_t bufIDSize = mostBuffers;                                                                   \
  ::pw::ascendc::BufferSource &source() { return tBufPoolImpl; }                                                       \
  void Init() { tBufPoolUsed = tBufPoolCount = 0; }                                                                    \
  void Reset(PW_HERE) { tBufPoolImpl.Reset(place), Init(); }                                                           \
  ::AscendC::TBufHandle GetBufHandle(uint8_t) const { return {tBufPoolImpl.pool}; }                                    \
  uint32_t GetCurAddr(PW_HERE) const {                                                                                 \
    return ::pw::ascendc::startOfPool(PW_CALL("GetCurAddr"), tBufPoolImpl.pool, poolPos) + tBufPoolUsed;               \
  }                                                                                                                    \
  void SetCurAddr(uint32_t address, PW_HERE) { tBufPoolUsed += address - GetCurAddr(place); }                          \
  uint8_t GetCurBufSize() const { return tBufPoolCount; }                                                              \
  void SetCurBufSize(uint8_t count) { tBufPoolCount = count; }                                                         \
                                                                                                                       \
private:                                                                                                               \
  ::AscendC::TBufPool<position, mostBuffers> tBufPoolImpl;                                                             \
  uint32_t tBufPoolUsed = 0;                                                                                           \
  uint8_t tBufPoolCount = 0

inline AscendC::TPipe *GetTPipePtr() { return static_cast<AscendC::TPipe *>(pw::ascendc::currentPipe()); }
