// Tiles. A tile is a handle: its type gives the layout, and it holds an address and a valid shape.
#pragma once

#include "pto/common/global_tensor.hpp"

namespace pw::sdk {

constexpr bridge::Memory memoryOf(pto::TileType type) {
  using M = bridge::Memory;
  constexpr M memories[] = {M::Vec,  M::Mat,     M::Left,      M::Right,      M::Acc,
                            M::Bias, M::Scaling, M::LeftScale, M::RightScale, M::Unsupported};
  return memories[static_cast<int>(type)];
}

// One side of a fractal: the one along which elements are neighbours, or the other.
constexpr int fractalSide(pto::SLayout order, int fractalBytes, int elementBytes, bool isContiguous) {
  if (order == pto::SLayout::NoneBox)
    return 1;
  return isContiguous && fractalBytes != pto::TileConfig::fractalCSize ? fractalBytes / 16 / elementBytes : 16;
}

// A row-major tile that is described at run time.
struct PlainTile : bridge::Tile {
  bridge::TileForm shape;

  PlainTile(bridge::Memory memory, Element element, int64_t start, int rows, int cols, int pitch = 0)
      : bridge::Tile{&shape, start, rows, cols},
        shape{memory, element, rows, pitch == 0 ? cols : pitch, 0, 0, pto::TileConfig::fractalABSize, 0, 0} {}
  PlainTile(const PlainTile &) = delete;
  PlainTile &operator=(const PlainTile &) = delete;
};

} // namespace pw::sdk

namespace pto {

template <TileType Memory, typename Element, int RowCount, int ColCount, BLayout BlockOrder = BLayout::RowMajor,
          int ValidRows = RowCount, int ValidCols = ColCount, SLayout BoxOrder = SLayout::NoneBox,
          int FractalBytes = TileConfig::fractalABSize, PadValue Pad = PadValue::Null,
          CompactMode Spacing = CompactMode::Null>
struct Tile : pw::bridge::Tile {
  using DType = Element;
  using TileDType = Element *;

  static constexpr TileType Loc = Memory;
  static constexpr int Rows = RowCount, Cols = ColCount, Numel = Rows * Cols;
  static constexpr int ValidRow = ValidRows, ValidCol = ValidCols;
  static constexpr BLayout BFractal = BlockOrder;
  static constexpr SLayout SFractal = BoxOrder;
  static constexpr int SFractalSize = FractalBytes;
  static constexpr PadValue PadVal = Pad;
  static constexpr CompactMode Compact = Spacing;
  static constexpr bool isRowMajor = BlockOrder == BLayout::RowMajor, isBoxedLayout = BoxOrder != SLayout::NoneBox;
  static constexpr bool isInnerRowMajor = BoxOrder == SLayout::RowMajor;
  static constexpr bool isInnerColMajor = BoxOrder == SLayout::ColMajor;
  static constexpr int RowStride = isRowMajor ? Cols : 1, ColStride = isRowMajor ? 1 : Rows;
  static constexpr int InnerRows = pw::sdk::fractalSide(BoxOrder, FractalBytes, sizeof(DType), isInnerColMajor);
  static constexpr int InnerCols = pw::sdk::fractalSide(BoxOrder, FractalBytes, sizeof(DType), isInnerRowMajor);
  static constexpr int InnerNumel = InnerRows * InnerCols;

  static_assert(Rows > 0 && Cols > 0 && ValidRow <= Rows && ValidCol <= Cols,
                "the valid shape of a tile must lie within its shape");
  static_assert(isBoxedLayout || (isRowMajor ? Cols : Rows) * sizeof(DType) % BLOCK_BYTE_SIZE == 0,
                "each row of a row-major tile, or column of a column-major one, must be a multiple of 32 bytes");
  static_assert(FractalBytes == 32 || FractalBytes == 512 || FractalBytes == 1024,
                "a fractal has 32, 512 or 1024 bytes");

  Tile() : pw::bridge::Tile{&kForm, kNoAddress, ValidRow < 0 ? Rows : ValidRow, ValidCol < 0 ? Cols : ValidCol} {}
  Tile(unsigned rows, unsigned cols) : Tile() { SetValidShape(rows, cols); }
  Tile(unsigned side) : Tile() {
    static_assert((ValidRow == DYNAMIC) != (ValidCol == DYNAMIC), "this takes the one valid side that is DYNAMIC");
    (ValidRow == DYNAMIC ? validRows : validCols) = side;
  }

  Tile(const Tile &) = default;
  // Kernels assign a new tile to change the valid shape. Its address is indeterminate, and they expect the old one.
  Tile &operator=(const Tile &other) {
    const int64_t kept = other.address == kNoAddress ? address : other.address;
    pw::bridge::Tile::operator=(other);
    address = kept;
    return *this;
  }

  // The address within the tile's memory, which the host cannot dereference.
  TileDType data() const { return reinterpret_cast<TileDType>(address); }

  // A side that the type fixes is a constant, even of a tile that is not.
#define PW_VALID_SIDE(Name, fixed, held)                                                                               \
  template <int Side = fixed>                                                                                          \
  static constexpr std::enable_if_t<Side != DYNAMIC, unsigned> Name() {                                                \
    return Side;                                                                                                       \
  }                                                                                                                    \
  template <int Side = fixed>                                                                                          \
  std::enable_if_t<Side == DYNAMIC, unsigned> Name() const {                                                           \
    return held;                                                                                                       \
  }
  PW_VALID_SIDE(GetValidRow, ValidRow, validRows)
  PW_VALID_SIDE(GetValidCol, ValidCol, validCols)
#undef PW_VALID_SIDE

  void SetValidRow(unsigned rows) {
    static_assert(ValidRow == DYNAMIC, "the type of this tile fixes its valid rows");
    validRows = static_cast<int>(rows);
  }
  void SetValidCol(unsigned cols) {
    static_assert(ValidCol == DYNAMIC, "the type of this tile fixes its valid columns");
    validCols = static_cast<int>(cols);
  }
  void SetValidShape(unsigned rows, unsigned cols) {
    SetValidRow(rows);
    SetValidCol(cols);
  }

  DType GetValue(uint32_t offset, PW_HERE) const {
    return pw::sdk::fromBits<DType>(pw::bridge::run(place, "tgetval", {*this, int64_t{offset}}));
  }
  void SetValue(uint32_t offset, DType value, PW_HERE) {
    pw::bridge::run(place, "tsetval", {*this, int64_t{offset}, pw::sdk::Number(value)});
  }

  // These two set the core's mode, not the tile's.
  void SetMadTF32Mode(RoundMode rounding = RoundMode::CAST_ROUND) {
    pw::bridge::registers().tf32Rounding = static_cast<int>(rounding);
  }
  void ResetMadMode() { SetMadTF32Mode(RoundMode::CAST_NONE); }

  bool GetKAligned() const { return alignsK; }
  void SetKAligned(bool isOn) { alignsK = isOn; }

private:
  static constexpr pw::bridge::TileForm kForm{
      pw::sdk::memoryOf(Memory),        pw::sdk::elementOf<DType>(),    Rows,         Cols,
      static_cast<uint8_t>(BlockOrder), static_cast<uint8_t>(BoxOrder), FractalBytes, static_cast<uint8_t>(Spacing),
      static_cast<uint64_t>(Pad)};
};

template <typename T>
inline constexpr bool is_tile_data_v = std::is_base_of_v<pw::bridge::Tile, T>;

template <typename T>
constexpr TileLayoutCustom GetTileLayoutCustom() {
  using L = TileLayoutCustom;
  constexpr L kByBoxOrder[][2] = {{L::DN, L::ND}, {L::NZ, L::ZZ}, {L::NONE, L::ZN}};
  return kByBoxOrder[static_cast<int>(T::SFractal)][T::isRowMajor ? 1 : 0];
}

#define PW_CUBE_TILE(Name, memory, blockOrder, boxOrder, fractalBytes)                                                 \
  template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>                                \
  using Name = Tile<TileType::memory, T, Rows, Cols, BLayout::blockOrder, ValidRows, ValidCols, SLayout::boxOrder,     \
                    fractalBytes>;                                                                                     \
  template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>                                \
  using Name##Compact = Tile<TileType::memory, T, Rows, Cols, BLayout::blockOrder, ValidRows, ValidCols,               \
                             SLayout::boxOrder, fractalBytes, PadValue::Null, CompactMode::Normal>;
#ifdef PTO_NPU_ARCH_A5
PW_CUBE_TILE(TileLeft, Left, ColMajor, RowMajor, 512)
#else
PW_CUBE_TILE(TileLeft, Left, RowMajor, RowMajor, 512)
#endif
PW_CUBE_TILE(TileRight, Right, RowMajor, ColMajor, 512)
PW_CUBE_TILE(TileAcc, Acc, ColMajor, RowMajor, 1024)
PW_CUBE_TILE(TileLeftScale, ScaleLeft, RowMajor, RowMajor, 32)
PW_CUBE_TILE(TileRightScale, ScaleRight, ColMajor, ColMajor, 32)
#undef PW_CUBE_TILE

} // namespace pto
