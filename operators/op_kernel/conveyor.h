// Brings tiles of any element type to the vector unit as float or int32_t, and takes results away in any type. So a
// kernel is written for those two types alone, and its loads, arithmetic and stores overlap.
//
// Conversions take the steps that A3 has, which A5 has too.
#pragma once

#include "tiles.h"
#include "tiling.h"

#include <type_traits>

namespace builtin {

constexpr bool isFloating(aclDataType type) { return type == ACL_FLOAT || type == ACL_FLOAT16 || type == ACL_BF16; }

// Rows in global memory. The offset and the pitch count elements.
struct Window {
  Bytes tensor;
  aclDataType type;
  int64_t offset, pitch;

  template <typename T>
  AICORE auto view(int rows, int cols) const {
    return matrixAt(reinterpret_cast<__gm__ T *>(tensor) + offset, rows, cols, rows > 1 ? pitch : cols);
  }
};

class Conveyor {
public:
  static constexpr int kMostElements = 2048;
  // A tile of float or int32_t.
  static constexpr int kTileBytes = kMostElements * 4;
  // The bytes of `vec` from here on are the kernel's.
  static constexpr int kEnd = 10 * kTileBytes;

  template <typename Value, int Rows, int Cols>
  AICORE void load(Vec<Value, Rows, Cols> &tile, const Window &from) {
    static_assert(Rows * Cols <= kMostElements);
    switch (from.type) {
    case ACL_INT64:
      return loadAs<int64_t>(tile, from);
    case ACL_INT32:
      return loadAs<int32_t>(tile, from);
    case ACL_INT16:
      return loadAs<int16_t>(tile, from);
    case ACL_INT8:
      return loadAs<int8_t>(tile, from);
    case ACL_UINT8:
    case ACL_BOOL:
      return loadAs<uint8_t>(tile, from);
    default:
      if constexpr (std::is_same_v<Value, float>)
        from.type == ACL_FLOAT     ? loadAs<float>(tile, from)
        : from.type == ACL_FLOAT16 ? loadAs<half>(tile, from)
                                   : loadAs<bfloat16_t>(tile, from);
    }
  }

  // Floats are rounded to nearest and saturate in an integer type. Integers wrap.
  template <typename Value, int Rows, int Cols>
  AICORE void store(const Window &to, Vec<Value, Rows, Cols> &tile) {
    constexpr bool isFloat = std::is_same_v<Value, float>;
    switch (to.type) {
    case ACL_INT64:
      return storeAs<int64_t>(to, tile);
    case ACL_INT32:
      return storeAs<int32_t>(to, tile);
    case ACL_INT16:
      return storeAs<int16_t>(to, tile);
    case ACL_INT8:
      return storeAs<std::conditional_t<isFloat, int8_t, uint8_t>>(to, tile);
    case ACL_UINT8:
    case ACL_BOOL:
      return storeAs<uint8_t>(to, tile);
    default:
      if constexpr (isFloat)
        to.type == ACL_FLOAT     ? storeAs<float>(to, tile)
        : to.type == ACL_FLOAT16 ? storeAs<half>(to, tile)
                                 : storeAs<bfloat16_t>(to, tile);
    }
  }

  AICORE void drain() {
    loads.drain();
    stores.drain();
  }

  template <typename To, typename From, int Rows, int Cols>
  AICORE static void convert(Vec<To, Rows, Cols> &to, Vec<From, Rows, Cols> &from) {
    if constexpr (std::is_same_v<To, From>) {
      TMOV(to, from);
    } else if constexpr (sizeof(From) == 1 && !std::is_same_v<To, half>) {
      return convertThrough<half>(kHalfScratch, to, from);
    } else if constexpr (std::is_same_v<From, int16_t> && std::is_same_v<To, int32_t>) {
      return convertThrough<float>(kHalfScratch, to, from);
    } else if constexpr (sizeof(To) == 1 && sizeof(From) == 4) {
      // Rounding to a whole number first keeps half from rounding twice.
      auto whole = tileAt<Vec<int16_t, Rows, Cols>>(kWholeScratch, to.GetValidRow(), to.GetValidCol());
      convert(whole, from);
      if constexpr (std::is_same_v<From, int32_t>) {
        TANDS(whole, whole, int16_t{0xff});
        vectorBarrier();
      }
      return convertThrough<half>(kHalfScratch, to, whole);
    } else {
      constexpr bool saturates = std::is_integral_v<To> && !std::is_integral_v<From>;
      TCVT(to, from, RoundMode::CAST_RINT, saturates ? SaturationMode::ON : SaturationMode::OFF);
    }
    vectorBarrier();
  }

private:
  static constexpr int kSlotBytes = 2 * kTileBytes;
  static constexpr int kHalfScratch = 4 * kSlotBytes;
  static constexpr int kWholeScratch = kHalfScratch + kTileBytes;

  template <typename Step, typename To, typename From, int Rows, int Cols>
  AICORE static void convertThrough(int address, Vec<To, Rows, Cols> &to, Vec<From, Rows, Cols> &from) {
    auto step = tileAt<Vec<Step, Rows, Cols>>(address, to.GetValidRow(), to.GetValidCol());
    convert(step, from);
    convert(to, step);
  }

  template <typename Stored, typename Value, int Rows, int Cols>
  AICORE void loadAs(Vec<Value, Rows, Cols> &tile, const Window &from) {
    auto raw = tileAt<Vec<Stored, Rows, Cols>>(loads.acquire(), tile.GetValidRow(), tile.GetValidCol());
    auto view = from.view<Stored>(tile.GetValidRow(), tile.GetValidCol());
    TLOAD(raw, view);
    loads.handOver();
    convert(tile, raw);
    loads.release();
  }

  template <typename Stored, typename Value, int Rows, int Cols>
  AICORE void storeAs(const Window &to, Vec<Value, Rows, Cols> &tile) {
    auto raw = tileAt<Vec<Stored, Rows, Cols>>(stores.acquire(), tile.GetValidRow(), tile.GetValidCol());
    auto view = to.view<Stored>(tile.GetValidRow(), tile.GetValidCol());
    convert(raw, tile);
    stores.handOver();
    TSTORE(view, raw);
    stores.release();
  }

  DoubleBuffer<PIPE_MTE2, PIPE_V> loads{0, kSlotBytes};
  DoubleBuffer<PIPE_V, PIPE_MTE3> stores{2 * kSlotBytes, kSlotBytes};
};

// Loads only what is not broadcast, and spreads it on the vector unit. It overwrites two tiles at `scratch`.
template <typename Value, int Rows, int Cols>
AICORE void loadBroadcast(Conveyor &conveyor, Vec<Value, Rows, Cols> &tile, const Window &from, bool repeatsColumn,
                          int scratch) {
  using Part = Vec<Value, Rows, Cols>;
  const int rows = from.pitch == 0 ? 1 : tile.GetValidRow();
  const int cols = repeatsColumn ? 1 : tile.GetValidCol();
  const bool spreadsDown = rows < static_cast<int>(tile.GetValidRow());
  const bool spreadsAcross = cols < static_cast<int>(tile.GetValidCol());
  Part wide = spreadsDown ? tileAt<Part>(scratch, rows, tile.GetValidCol()) : tile;
  Part loaded = spreadsAcross ? tileAt<Part>(scratch + Conveyor::kTileBytes, rows, cols) : wide;
  conveyor.load(loaded, from);
  if (spreadsAcross) {
    TROWEXPAND(wide, loaded);
    vectorBarrier();
  }
  if (spreadsDown) {
    TCOLEXPAND(tile, wide);
    vectorBarrier();
  }
}

} // namespace builtin
