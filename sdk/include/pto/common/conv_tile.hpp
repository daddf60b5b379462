// Tiles that hold the dense image or filter of a convolution.
#pragma once

#include "pto/common/global_tensor.hpp"
#include "pto/common/pto_tile.hpp"

#define PW_SETTING(Type, Name, member)                                                                                 \
  Type Get##Name() const { return member; }                                                                            \
  void Set##Name(Type value) { (member) = value; }

namespace pw::sdk {

// All that instructions need of a ConvTile.
struct ConvData {
  static constexpr int kMostSides = 6;

  bridge::Memory memory;
  Element element;
  int elementBytes;
  pto::Layout order;
  int rank;
  int64_t shape[kMostSides];
  int64_t address = bridge::Tile::kNoAddress;

  bridge::FeatureMap map{};
  uint16_t filterH = 1, filterW = 1, channels = 0, repeatStride = 0;
  uint8_t dilationH = 1, dilationW = 1, strideH = 1, strideW = 1, repeatTime = 1, repeatMode = 0;
  bool transposes = false;
  uint64_t marginBits = 0;

  // The product of the sides from `first` up to `end`.
  int64_t count(int first, int end) const {
    int64_t product = 1;
    for (int side = first; side < end; ++side)
      product *= shape[side];
    return product;
  }
  int perBlock() const { return pto::BLOCK_BYTE_SIZE / elementBytes; }
  // The sides of NDC1HWC0 may leave out the block.
  int64_t size() const { return count(0, rank) * (order == pto::Layout::NDC1HWC0 && rank == 5 ? perBlock() : 1); }

  int64_t GetShape(int side) const { return side >= 0 && side < rank ? shape[side] : -1; }
  PW_SETTING(uint16_t, FmapH, map.height)
  PW_SETTING(uint16_t, FmapW, map.width)
  PW_SETTING(uint16_t, FilterH, filterH)
  PW_SETTING(uint16_t, FilterW, filterW)
  PW_SETTING(uint8_t, DilationH, dilationH)
  PW_SETTING(uint8_t, DilationW, dilationW)
  PW_SETTING(uint8_t, StrideH, strideH)
  PW_SETTING(uint8_t, StrideW, strideW)
  PW_SETTING(uint16_t, ChannelSize, channels)
  PW_SETTING(uint16_t, RepeatStride, repeatStride)
  PW_SETTING(uint8_t, RepeatTime, repeatTime)
  PW_SETTING(uint8_t, RepeatMode, repeatMode)
  PW_SETTING(bool, Transpose, transposes)
  uint8_t GetPadList(uint8_t side) const { return map.margins[side]; }
  void SetPadList(uint8_t side, uint8_t margin) { map.margins[side] = margin; }
  const uint8_t *GetPadListArray() const { return map.margins; }
  void SetPadListArray(const uint8_t *margins) { __builtin_memcpy(map.margins, margins, sizeof map.margins); }
};

} // namespace pw::sdk

#undef PW_SETTING

namespace pto {

template <int... Sides>
struct ConvTileShape {
  static constexpr int totalDimCount = sizeof...(Sides);
  static constexpr int dynamicDimCount = ((Sides == DYNAMIC) + ...);
  static constexpr int64_t staticShape[pw::sdk::ConvData::kMostSides] = {Sides...};
};

template <TileType Memory, typename Element, int BufferSize, Layout Order, typename Sides>
struct ConvTile : pw::sdk::ConvData {
  using DType = Element;
  using TileDType = Element *;
  using ShapeType = Sides;

  static constexpr TileType Loc = Memory;
  static constexpr Layout layout = Order;
  static constexpr int bufferSize = BufferSize;
  static constexpr int totalDimCount = Sides::totalDimCount, dynamicDimCount = Sides::dynamicDimCount;
  static constexpr const auto &staticShape = Sides::staticShape;

  ConvTile()
      : ConvData{pw::sdk::memoryOf(Memory), pw::sdk::elementOf<DType>(), sizeof(DType), Order, totalDimCount, {}} {
    for (int side = 0; side < rank; ++side)
      shape[side] = staticShape[side] == DYNAMIC ? 1 : staticShape[side];
  }
  template <typename... Values, pw::sdk::IfIntegers<Values...> = 0>
  explicit ConvTile(Values... sides) : ConvTile() {
    SetDynamicShape(sides...);
  }

  template <typename... Values>
  void SetDynamicShape(Values... sides) {
    static_assert(sizeof...(Values) == dynamicDimCount, "a ConvTile takes one value for each side that is DYNAMIC");
    const int64_t given[] = {static_cast<int64_t>(sides)...};
    for (int side = 0, next = 0; side < rank; ++side)
      if (staticShape[side] == DYNAMIC)
        shape[side] = given[next++];
  }

  TileDType data() const { return reinterpret_cast<TileDType>(address); }
  DType GetPadValue() const { return pw::sdk::fromBits<DType>(marginBits); }
  void SetPadValue(DType value) { marginBits = pw::sdk::Number(value).bits; }
};

template <typename T>
inline constexpr bool is_conv_tile_v = std::is_base_of_v<pw::sdk::ConvData, T>;

} // namespace pto
