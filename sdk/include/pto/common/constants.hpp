// The sizes that kernels compute their addresses from.
#pragma once

#include "pto/common/type.hpp"

namespace pto {

inline constexpr int DYNAMIC = -1;

inline constexpr int BLOCK_BYTE_SIZE = 32, BLOCK_LEN = 16;
inline constexpr uint64_t BLOCK_MAX_PER_REPEAT = 8, MASK_LEN = 64;
inline constexpr int REPEAT_BYTE = 256, REPEAT_MAX = 255, REPEAT_STRIDE_MAX = 255;
inline constexpr uint32_t SHIFT_BLOCK_LEN = 4, SHIFT_BLOCK_BYTE = 5, SHIFT_FRACTAL_BYTE = 9;
inline constexpr int C0_SIZE_BYTE = 32, CUBE_BLOCK_SIZE = 512, FRACTAL_NZ_ROW = 16, FRACTAL_ZZ_ROW = 16,
                     ACC_C0_SIZE = 16;
inline constexpr int MX_ROW_LEN = 16, MX_COL_LEN = 2, MX_BLOCK_SIZE = 32;
inline constexpr uint32_t TMP_UB_OFFSET = 184 * 1024, TMP_UB_SIZE = 8 * 1024;
inline constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13, SYNC_AIV_ONLY_ALL = 14;
inline constexpr int32_t SYNCALL_SOFT_WORKSPACE_INT32 = 16;

namespace TileConfig {
inline constexpr int alignedSize = 32, fixedRowSize = 16, fixedColSize = 16;
inline constexpr int fractalABSize = 512, fractalCSize = 1024, fractalMxSize = 32;
} // namespace TileConfig

constexpr int32_t CeilDivision(int32_t count, int32_t unit) { return unit == 0 ? 0 : (count + unit - 1) / unit; }
constexpr int32_t CeilAlignment(int32_t count, int32_t unit) { return CeilDivision(count, unit) * unit; }

template <typename T, typename... Types>
inline constexpr bool isSupportType = (std::is_same_v<T, Types> || ...);

// A pad value of the kernel's own has the bits of an element in its low half.
template <typename T>
constexpr PadValue PadValueCustom(T value) {
  static_assert(sizeof(T) <= 4, "a pad value has at most 32 bits");
  using Bits = std::conditional_t<sizeof(T) == 1, uint8_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>;
  return static_cast<PadValue>(static_cast<uint64_t>(PadValue::CustomBase) | __builtin_bit_cast(Bits, value));
}
constexpr PadValue PadValueCustom16(uint16_t bits) { return PadValueCustom(bits); }
constexpr bool isCustomPadValue(PadValue pad) { return pad >= PadValue::CustomBase; }
constexpr uint32_t getCustomPadBits(PadValue pad) { return static_cast<uint32_t>(pad); }

} // namespace pto
