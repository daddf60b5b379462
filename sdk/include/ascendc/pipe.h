// TPipe, and the queues, buffers and pools that it gives memory to. Queues order their pipes with real flags.
#pragma once

#include "ascendc/standard.h"
#include "ascendc/tensor.h"

namespace AscendC {
class TPipe;
}

namespace pw::ascendc {

class BufferSource;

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

} // namespace pw::ascendc

namespace AscendC {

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
class TQueBind {
public:
  template <typename T>
  LocalTensor<T> AllocTensor(PW_HERE) {
    return LocalTensor<T>(pw::ascendc::allocateTensor(PW_CALL("AllocTensor"), queue));
  }
  template <typename T>
  void AllocTensor(LocalTensor<T> &tensor, PW_HERE) {
    tensor = AllocTensor<T>(place);
  }

  template <TPosition Source, TPosition Target, typename T>
  bool EnQue(const LocalTensor<T> &tensor, PW_HERE) {
    pw::ascendc::enqueue(PW_CALL("EnQue"), queue, tensor.operand(), {Source, Target});
    return true;
  }
  template <typename T>
  bool EnQue(const LocalTensor<T> &tensor, PW_HERE) {
    return EnQue<From, To>(tensor, place);
  }

  template <TPosition Source, TPosition Target, typename T>
  LocalTensor<T> DeQue(PW_HERE) {
    return LocalTensor<T>(pw::ascendc::dequeue(PW_CALL("DeQue"), queue, {Source, Target}, nullptr));
  }
  template <typename T>
  LocalTensor<T> DeQue(PW_HERE) {
    return DeQue<From, To, T>(place);
  }
  template <typename T>
  void DeQue(LocalTensor<T> &tensor, PW_HERE) {
    pw::ascendc::dequeue(PW_CALL("DeQue"), queue, {From, To}, &tensor.operand());
  }

  template <typename T>
  void FreeTensor(const LocalTensor<T> &tensor, PW_HERE) {
    pw::ascendc::freeTensor(PW_CALL("FreeTensor"), queue, tensor.operand());
  }
  void FreeAllEvent(PW_HERE) { pw::ascendc::awaitFreedBuffers(PW_CALL("FreeAllEvent"), queue); }

  int32_t GetTensorCountInQue(PW_HERE) const {
    return pw::ascendc::countBuffers(PW_CALL("GetTensorCountInQue"), queue, TBufState::ENQUE);
  }
  bool HasTensorInQue(PW_HERE) const { return GetTensorCountInQue(place) > 0; }
  bool VacantInQue(PW_HERE) const { return GetTensorCountInQue(place) < Depth; }
  bool HasIdleBuffer(PW_HERE) const {
    return pw::ascendc::countBuffers(PW_CALL("HasIdleBuffer"), queue, TBufState::FREE) > 0;
  }
  template <typename T>
  TBufState GetState(const LocalTensor<T> &tensor, PW_HERE) const {
    return pw::ascendc::stateOf(PW_CALL("GetState"), tensor.operand());
  }

private:
  friend class pw::ascendc::BufferSource;

  pw::ascendc::Handle queue = 0;
};

template <TPosition Position, int32_t Depth, auto Config = 0>
class TQue
    : public TQueBind<pw::ascendc::pathAround(Position).from, pw::ascendc::pathAround(Position).to, Depth, Config> {};

template <TPosition From, int32_t Depth = 1, auto Config = 0>
using TSCM = TQueBind<From, TPosition::TSCM, Depth, Config>;

// One buffer with no sync. It takes a queue's calls, so that a template can have either.
template <TPosition Position = TPosition::LCM>
class TBuf {
public:
  template <typename T>
  LocalTensor<T> Get(PW_HERE) const {
    return LocalTensor<T>(pw::ascendc::partOfBuffer(PW_CALL("Get"), queue, 0, -1));
  }
  template <typename T>
  LocalTensor<T> Get(uint32_t count, PW_HERE) const {
    return LocalTensor<T>(pw::ascendc::partOfBuffer(PW_CALL("Get"), queue, 0, pw::ascendc::bytesOf<T>(count)));
  }
  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byteOffset, PW_HERE) const {
    return LocalTensor<T>(
        pw::ascendc::partOfBuffer(PW_CALL("GetWithOffset"), queue, byteOffset, pw::ascendc::bytesOf<T>(count)));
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

private:
  friend class pw::ascendc::BufferSource;

  pw::ascendc::Handle queue = 0;
};

template <TPosition Position, uint32_t MostBuffers = 4>
class TBufPool;

} // namespace AscendC

namespace pw::ascendc {

// What TPipe and TBufPool share.
class BufferSource {
public:
  template <TPosition From, TPosition To, int32_t Depth, auto Config>
  bool InitBuffer(AscendC::TQueBind<From, To, Depth, Config> &que, uint8_t count, uint32_t bytes, PW_HERE) {
    que.queue = openQueue(PW_CALL("InitBuffer"), pool, {From, To}, Depth, count, bytes);
    return true;
  }
  template <TPosition Position>
  bool InitBuffer(AscendC::TBuf<Position> &buffer, uint32_t bytes, PW_HERE) {
    buffer.queue = openQueue(PW_CALL("InitBuffer"), pool, {Position, Position}, 0, 1, bytes);
    return true;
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

  template <TPosition Position, uint32_t MostBuffers>
  bool InitBufPool(AscendC::TBufPool<Position, MostBuffers> &part, uint32_t bytes, const BufferSource &shared,
                   PW_HERE) {
    part.pool = openPool(PW_CALL("InitBufPool"), pool, Position, bytes, MostBuffers, shared.pool);
    return true;
  }
  template <TPosition Position, uint32_t MostBuffers>
  bool InitBufPool(AscendC::TBufPool<Position, MostBuffers> &part, uint32_t bytes, PW_HERE) {
    return InitBufPool(part, bytes, BufferSource(), place);
  }

  void Reset(PW_HERE) { resetPool(PW_CALL("Reset"), pool); }

protected:
  Handle pool = 0;
};

} // namespace pw::ascendc

namespace AscendC {

// The destructors wait for flags, and a fault there ends the launch by an exception.
template <TPosition Position, uint32_t MostBuffers>
class TBufPool : public pw::ascendc::BufferSource {
public:
  static constexpr TPosition poolPos = Position;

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

inline AscendC::TPipe *GetTPipePtr() { return static_cast<AscendC::TPipe *>(pw::ascendc::currentPipe()); }
