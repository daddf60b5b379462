// The device compiler's own calls that kernels mix with tile instructions. Each is a tile instruction on a tile that is
// made up from its arguments.
#pragma once

#include "pto/instructions/shim.hpp"

namespace pw::sdk {

// `count` runs of `length` blocks, with so many blocks between them at each end.
inline void copyBursts(bridge::Place place, bool isLoad, bridge::Memory memory, const volatile void *local,
                       const volatile void *global, int count, int length, int localGap, int globalGap) {
  constexpr int kBlock = pto::BLOCK_BYTE_SIZE;
  const PlainTile tile(memory, Element::U8, reinterpret_cast<intptr_t>(local), count, length * kBlock,
                       (length + localGap) * kBlock);
  const bridge::Tensor view{global,
                            Element::U8,
                            bridge::TensorLayout::Nd,
                            {1, 1, 1, count, int64_t{length} * kBlock},
                            {0, 0, 0, int64_t{length + globalGap} * kBlock, 1}};
  isLoad ? issue(place, "tload", {tile, view})
         : issue(place, "tstore", {view, tile, {}, {}, /*phase=*/0, /*atomic=*/0, /*relu=*/0});
}

} // namespace pw::sdk

#define PW_BURSTS(memory, name)                                                                                        \
  inline void copy_gm_to_##name(void *dst, const volatile void *src, uint8_t, uint16_t count, uint16_t length,         \
                                uint16_t srcGap, uint16_t dstGap, PW_HERE) {                                           \
    pw::sdk::copyBursts(place, true, pw::bridge::Memory::memory, dst, src, count, length, dstGap, srcGap);             \
  }                                                                                                                    \
  inline void copy_##name##_to_gm(volatile void *dst, const void *src, uint8_t, uint16_t count, uint16_t length,       \
                                  uint16_t srcGap, uint16_t dstGap, PW_HERE) {                                         \
    pw::sdk::copyBursts(place, false, pw::bridge::Memory::memory, src, dst, count, length, srcGap, dstGap);            \
  }
PW_BURSTS(Vec, ubuf)
PW_BURSTS(Mat, cbuf)
#undef PW_BURSTS

template <typename T>
void vector_dup(T *dst, pw::sdk::Number value, uint8_t repeats, uint16_t blockStride, uint16_t, uint16_t repeatStride,
                uint16_t, PW_HERE) {
  constexpr int kPerBlock = pto::BLOCK_BYTE_SIZE / sizeof(T), kPerRepeat = pto::REPEAT_BYTE / sizeof(T);
  const bool counts = pw::bridge::registers().maskCounts;
  const uint64_t low = pw::bridge::registers().maskLow, high = kPerRepeat > 64 ? pw::bridge::registers().maskHigh : 0;
  const int width = __builtin_popcountll(low) + __builtin_popcountll(high);
  const bool hasHoles = (low & (low + 1)) != 0 || (high & (high + 1)) != 0 || (high != 0 && ~low != 0);
  const int pitch = repeatStride * kPerBlock;
  if (blockStride != 1 || (counts ? pitch != kPerRepeat : hasHoles || (repeats > 1 && pitch < width)))
    pw::bridge::refuse(place, "vector_dup", "with gaps inside a repeat, or with repeats that overlap");
  const int rows = counts ? 1 : repeats;
  const int cols = counts ? static_cast<int>(low) : width;
  const pw::sdk::PlainTile tile(pw::bridge::Memory::Vec, pw::sdk::elementOf<T>(), reinterpret_cast<intptr_t>(dst), rows,
                                cols, rows > 1 ? pitch : pto::CeilAlignment(cols, kPerBlock));
  pw::bridge::run(place, "texpands", {tile, value});
}

// A store past the scalar cache. At the address of the cross-core flags it sends a message, as a set on MTE2 does.
template <typename T>
void st_dev(pw::sdk::Number value, T *address, int16_t byteOffset, PW_HERE) {
  const uint64_t target = reinterpret_cast<uintptr_t>(address) + byteOffset;
  if (target == pw::bridge::registers().fftsAddress)
    ffts_cross_core_sync(PIPE_MTE2, value.bits, place);
  else
    *reinterpret_cast<T *>(target) = pw::sdk::fromBits<T>(pw::bridge::convert(value, pw::sdk::elementOf<T>()));
}

// Declared so that code which is never called compiles.
inline void set_nd_para(uint64_t, PW_HERE) { pw::bridge::refuse(place, "set_nd_para", "at all"); }
