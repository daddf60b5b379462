// Tensors in global and local memory, and the allocator that needs no TPipe.
#pragma once

#include "ascendc/base.h"
#include "ascendc/element.h"
#include "ascendc/library/queues.h"

namespace pw::ascendc {

template <typename T>
constexpr uint64_t bytesOf(uint64_t count) {
  return count * typeOf<T>().bits / 8;
}

class Shaped {
public:
  void SetShapeInfo(const AscendC::ShapeInfo &info) { shape = info; }
  AscendC::ShapeInfo GetShapeInfo() const { return shape; }

private:
  AscendC::ShapeInfo shape;
};

} // namespace pw::ascendc

namespace AscendC {

using TTagType = int32_t;

inline uint64_t GetShapeSize(const ShapeInfo &info) {
  uint64_t size = 1;
  for (int axis = 0; axis < info.shapeDim; ++axis)
    size *= info.shape[axis];
  return size;
}

template <typename T>
class LocalTensor : public pw::ascendc::Shaped {
public:
  using PrimType = PrimT<T>;

  LocalTensor() : LocalTensor(pw::ascendc::Local()) {}
  LocalTensor(TPosition position, uint32_t address, uint32_t count)
      : LocalTensor(pw::ascendc::Local{{}, position, address, address + bytesOf(count)}) {}
  explicit LocalTensor(const pw::ascendc::Local &bytes) : local(bytes) { local.type = pw::ascendc::typeOf<T>(); }

  const pw::ascendc::Local &operand() const { return local; }

  LocalTensor operator[](uint32_t offset) const {
    LocalTensor rest = *this;
    rest.local.address += bytesOf(offset);
    return rest;
  }
  template <typename U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(local);
  }
  template <typename U>
  void SetAddrWithOffset(const LocalTensor<U> &other, uint32_t offset) {
    *this = other[offset].template ReinterpretCast<T>();
  }

  // An offset into the memory, as on the chip.
  uint64_t GetPhyAddr(uint32_t offset = 0) const { return local.address + bytesOf(offset); }
  int32_t GetPosition() const { return static_cast<int32_t>(local.position); }
  uint32_t GetLength() const { return local.end - local.address; }
  uint32_t GetSize() const { return static_cast<uint32_t>(uint64_t{GetLength()} * 8 / local.type.bits); }
  void SetBufferLen(uint32_t bytes) { local.end = local.address + bytes; }
  void SetSize(uint32_t count) { SetBufferLen(bytesOf(count)); }

  PrimType GetValue(uint32_t index, PW_HERE) const {
    return pw::sdk::fromBits<PrimType>(pw::ascendc::load(PW_CALL("GetValue"), local, index));
  }
  template <typename Value>
  void SetValue(uint32_t index, Value value, PW_HERE) const {
    pw::ascendc::store(PW_CALL("SetValue"), local, index, pw::ascendc::bitsOf(static_cast<PrimType>(value)));
  }
  pw::ascendc::ElementReference<PrimType, pw::ascendc::Local> operator()(uint32_t index, PW_HERE) const {
    return {local, index, PW_CALL("operator()")};
  }

  void SetUserTag(TTagType tag, PW_HERE) const { pw::ascendc::userTagOf(PW_CALL("SetUserTag"), local) = tag; }
  TTagType GetUserTag(PW_HERE) const { return pw::ascendc::userTagOf(PW_CALL("GetUserTag"), local); }

  // `dst = a + b`, and the other operators of ascendc/operators.h.
  template <typename Expression, typename = typename Expression::IsTensorExpression>
  void operator=(const Expression &expression) const {
    expression.assignTo(*this);
  }

private:
  static uint32_t bytesOf(uint32_t count) { return static_cast<uint32_t>(pw::ascendc::bytesOf<T>(count)); }

  pw::ascendc::Local local;
};

enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };

template <typename T>
class GlobalTensor : public pw::ascendc::Shaped {
public:
  using PrimType = PrimT<T>;

  pw::ascendc::Global operand() const { return {pw::ascendc::typeOf<T>(), start}; }

  // The count limits nothing: accesses are held to the allocation that they lie in.
  void SetGlobalBuffer(PrimType *buffer, uint64_t count = 0) {
    start = buffer;
    size = count;
  }
  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.start = GetPhyAddr(offset);
    return rest;
  }
  template <typename U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> other;
    other.SetGlobalBuffer(reinterpret_cast<PrimT<U> *>(start), size * SizeOfBits<T>::value / SizeOfBits<U>::value);
    return other;
  }

  PrimType *GetPhyAddr(uint64_t offset = 0) const { return start + (SizeOfBits<T>::value < 8 ? offset / 2 : offset); }
  uint64_t GetSize() const { return size; }
  // The timing model decides for itself what L2 holds.
  template <CacheRwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode) {}

  PrimType GetValue(uint64_t index, PW_HERE) const {
    return pw::sdk::fromBits<PrimType>(pw::ascendc::load(PW_CALL("GetValue"), operand(), index));
  }
  void SetValue(uint64_t index, PrimType value, PW_HERE) const {
    pw::ascendc::store(PW_CALL("SetValue"), operand(), index, pw::ascendc::bitsOf(value));
  }
  pw::ascendc::ElementReference<PrimType, pw::ascendc::Global> operator()(uint64_t index, PW_HERE) const {
    return {operand(), index, PW_CALL("operator()")};
  }

private:
  PrimType *start = nullptr;
  uint64_t size = 0;
};

constexpr TPosition GetDefaultPosition(Hardware memory) {
  constexpr TPosition positions[] = {TPosition::MAX, TPosition::VECCALC,   TPosition::A1,
                                     TPosition::A2,  TPosition::B2,        TPosition::CO1,
                                     TPosition::C2,  TPosition::C2PIPE2GM, TPosition::MAX};
  return positions[static_cast<int>(memory)];
}

// Hands out one memory from its start, with no padding and no sync.
template <Hardware Memory = Hardware::UB>
class LocalMemAllocator {
  static_assert(Memory != Hardware::GM && Memory != Hardware::MAX, "LocalMemAllocator needs a local memory");

public:
  uint32_t GetCurAddr() const { return next; }

  template <TPosition Position, typename T>
  LocalTensor<T> Alloc(uint32_t count) {
    static_assert(GetPhyType(Position) == Memory, "the position is not in the memory of this LocalMemAllocator");
    const LocalTensor<T> tensor(Position, next, count);
    next += tensor.GetLength();
    return tensor;
  }
  template <TPosition Position, typename T, uint32_t Count>
  LocalTensor<T> Alloc() {
    return Alloc<Position, T>(Count);
  }
  template <typename T>
  LocalTensor<T> Alloc(uint32_t count) {
    return Alloc<GetDefaultPosition(Memory), T>(count);
  }
  template <typename T, uint32_t Count>
  LocalTensor<T> Alloc() {
    return Alloc<T>(Count);
  }

private:
  uint32_t next = 0;
};

} // namespace AscendC
