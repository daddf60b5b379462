// The mask, the strides and the saturation of vector instructions.
#pragma once

#include "ascendc/library/vector.h"
#include "ascendc/tensor.h"

namespace pw::ascendc {

// A parameter that takes both forms of a mask: how many lanes, as a `Value`, or a bit for each.
template <typename Value>
class MaskOf {
public:
  template <typename Number, std::enable_if_t<std::is_arithmetic_v<Number> || std::is_enum_v<Number>, int> = 0>
  MaskOf(Number lanes)
      : form(std::is_same_v<Value, int32_t> ? Lanes::Form::Int32Mask : Lanes::Form::Mask),
        value(static_cast<uint64_t>(static_cast<Value>(lanes))) {}
  MaskOf(const uint64_t *bits) : form(Lanes::Form::Bits), bits(bits) {}

  Lanes repeated(int32_t repeats, bool isSetMask = true) const { return {form, value, bits, repeats, isSetMask}; }

private:
  Lanes::Form form;
  uint64_t value = 0;
  const uint64_t *bits = nullptr;
};
using Mask = MaskOf<uint64_t>;
using Int32Mask = MaskOf<int32_t>;

inline Lanes firstLanes(int32_t count, bool isSetMask = true) {
  return {Lanes::Form::Count, static_cast<uint64_t>(count), nullptr, 1, isSetMask};
}

} // namespace pw::ascendc

namespace AscendC {

// Strides count blocks of 32 bytes.
struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint8_t dstRepeat, uint8_t srcRepeat,
                              bool isUpperHalf = false)
      : dstBlkStride(dstBlock), srcBlkStride(srcBlock), dstRepStride(dstRepeat), srcRepStride(srcRepeat),
        halfBlock(isUpperHalf) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE, srcBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE, srcRepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false, strideSizeMode = false, halfBlock = false;
};

struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(uint8_t dstBlock, uint8_t src0Block, uint8_t src1Block, uint8_t dstRepeat,
                               uint8_t src0Repeat, uint8_t src1Repeat)
      : dstBlkStride(dstBlock), src0BlkStride(src0Block), src1BlkStride(src1Block), dstRepStride(dstRepeat),
        src0RepStride(src0Repeat), src1RepStride(src1Repeat) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE, src0BlkStride = DEFAULT_BLK_STRIDE, src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE, src0RepStride = DEFAULT_REPEAT_STRIDE,
          src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false, strideSizeMode = false;
};

inline void SetMaskCount(PW_HERE) { pw::ascendc::setMaskMode(PW_CALL("SetMaskCount"), MaskMode::COUNTER); }
inline void SetMaskNorm(PW_HERE) { pw::ascendc::setMaskMode(PW_CALL("SetMaskNorm"), MaskMode::NORMAL); }
inline void ResetMask(PW_HERE) { pw::ascendc::setMaskBits(PW_CALL("ResetMask"), FULL_MASK, FULL_MASK); }

template <typename T, MaskMode Mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, PW_HERE) {
  pw::ascendc::setMaskBits(PW_CALL("SetVectorMask"), high, low);
}
template <typename T, MaskMode Mode = MaskMode::NORMAL>
void SetVectorMask(int32_t lanes, PW_HERE) {
  pw::ascendc::setMaskLength(PW_CALL("SetVectorMask"), pw::ascendc::typeOf<T>(), Mode, lanes);
}

template <SaturationMode Mode>
void SetSaturationFlag(bool isOn, PW_HERE) {
  pw::ascendc::saturates(PW_CALL("SetSaturationFlag"), Mode) = isOn;
}
template <SaturationMode Mode>
bool GetSaturationFlag(PW_HERE) {
  return pw::ascendc::saturates(PW_CALL("GetSaturationFlag"), Mode);
}

// A2 and A3 offer one bit of the control register, which is 0 while floats saturate.
template <int8_t First, int8_t Last>
void SetCtrlSpr(int64_t value, PW_HERE) {
  static_assert(First == 48 && Last == 48, "SetCtrlSpr takes only bit 48");
  SetSaturationFlag<SaturationMode::FLOAT>(value == 0, place);
}
template <int8_t First, int8_t Last>
int64_t GetCtrlSpr(PW_HERE) {
  static_assert(First == 48 && Last == 48, "GetCtrlSpr takes only bit 48");
  return GetSaturationFlag<SaturationMode::FLOAT>(place) ? 0 : 1;
}
template <int8_t First, int8_t Last>
void ResetCtrlSpr(PW_HERE) {
  SetCtrlSpr<First, Last>(1, place);
}

} // namespace AscendC

// The operands of a call whose parameters have the vendor's names.
#define PW_STRIDED(name) (::pw::ascendc::Strided{name.operand(), params.name##BlkStride, params.name##RepStride})
#define PW_CONTIGUOUS(name) (::pw::ascendc::Strided{name.operand()})
