// Instructions on a ConvTile. Most are those of an ordinary tile with the same bytes.
#pragma once

#include "pto/common/conv_tile.hpp"
#include "pto/instructions/transfers.hpp"

namespace pw::sdk {

using AnyConvTile = const ConvData &;
using bridge::FeatureMap;
using bridge::registers;

struct AsOneRow : PlainTile {
  explicit AsOneRow(AnyConvTile tile)
      : PlainTile(tile.memory, tile.element, tile.address, 1, static_cast<int>(tile.size())) {}
};

// FRACTAL_Z is the ZN layout of a matrix with a column for each filter.
struct AsFilters : PlainTile {
  explicit AsFilters(AnyConvTile tile) : AsFilters(tile, tile.rank == 4 ? tile.count(1, 3) : tile.shape[3]) {}

private:
  AsFilters(AnyConvTile tile, int64_t filters)
      : PlainTile(tile.memory, tile.element, tile.address, static_cast<int>(tile.size() / filters),
                  static_cast<int>(filters)) {
    shape.boxOrder = static_cast<uint8_t>(pto::SLayout::ColMajor);
  }
};

inline AnyTile asCompact(AnyTile dst) {
  dst.isCompact = true;
  return dst;
}

// The tile's sides say how much moves, and the tensor's strides from where.
inline void loadConvTile(bridge::Place place, AnyConvTile dst, AnyTensor src) {
  bridge::Tensor view = src;
  view.layout = bridge::TensorLayout::Nd;
  const int skipped = dst.rank == 4 ? 1 : 0;
  for (int side = 0; side < bridge::Tensor::kRank; ++side)
    view.sizes[side] = side < skipped ? 1 : dst.shape[side - skipped];
  if (dst.order == pto::Layout::NDC1HWC0) {
    view.sizes[4] *= dst.perBlock();
    view.strides[4] = 1;
  }
  const int cols = static_cast<int>(view.sizes[4]);
  issue(place, "tload",
        {PlainTile(dst.memory, dst.element, dst.address, static_cast<int>(dst.size() / cols), cols), view});
}

inline void rearrange(bridge::Place place, AnyConvTile dst, AnyConvTile src, AnyTile tmp) {
  using pto::Layout;
  const AsOneRow to(dst), from(src);
  const auto goes = [&](Layout before, Layout after) { return src.order == before && dst.order == after; };
  // The side of the batch, which may follow that of the groups.
  const int n = src.order == Layout::GNCHW || src.order == Layout::GNC1HWC0 ? 1 : 0;
  const int64_t pixels = src.count(n + 2, n + 4);
  if (goes(Layout::NCHW, Layout::NC1HWC0) || goes(Layout::GNCHW, Layout::GNC1HWC0))
    issue(place, "ttrans.each", {to, from, tmp, dst.shape[n + 4], pixels});
  else if (goes(Layout::NC1HWC0, Layout::NCHW) || goes(Layout::GNC1HWC0, Layout::GNCHW))
    issue(place, "ttrans.each", {to, from, tmp, pixels, src.shape[n + 4]});
  else if (goes(Layout::NC1HWC0, Layout::FRACTAL_Z) || goes(Layout::GNC1HWC0, Layout::FRACTAL_Z))
    issue(place, "ttrans.filters",
          {to, PlainTile(src.memory, src.element, src.address, 1, to.shape.cols), n, src.shape[n], dst.count(1, 3),
           src.count(n + 1, n + 4), src.shape[n + 4]});
  else if (goes(Layout::NCDHW, Layout::FRACTAL_Z_3D))
    issue(place, "ttrans.filters3d",
          {to, from, tmp, src.shape[0], dst.count(1, 3), src.shape[1], src.shape[2], src.count(3, 5), dst.shape[3]});
  else
    bridge::refuse(place, "ttrans", "between these two layouts");
}

constexpr bool isAutomatic(pto::SetFmatrixMode mode) { return mode <= pto::SetFmatrixMode::FMATRIX_B_AUTO; }
inline FeatureMap &featureMap(pto::SetFmatrixMode mode) { return registers().featureMaps[static_cast<int>(mode) % 2]; }

inline void checkRepeats(bridge::Place place, AnyConvTile src) {
  if (src.repeatTime != 1)
    bridge::refuse(place, "timg2col", "that repeats");
}

inline void imageToColumns(bridge::Place place, AnyTile dst, AnyConvTile src, int row, int col,
                           pto::SetFmatrixMode mode) {
  FeatureMap &map = featureMap(mode);
  if (isAutomatic(mode)) {
    map = src.map;
    registers().marginBits = src.marginBits;
    checkRepeats(place, src);
  }
  if (src.transposes)
    bridge::refuse(place, "timg2col", "that transposes");
  issue(place, "timg2col",
        {asCompact(dst), AsOneRow(src), row, col, src.channels, bridge::Scalar{src.element, registers().marginBits},
         // Down the image, then across it.
         map.height, map.margins[2], map.margins[3], src.filterH, src.strideH, src.dilationH, //
         map.width, map.margins[0], map.margins[1], src.filterW, src.strideW, src.dilationW});
}

} // namespace pw::sdk

namespace pto {

using pw::sdk::AnyConvTile;

template <typename...>
RecordEvent TLOAD(AnyConvTile dst, AnyTensor src, PW_EVENTS) {
  pw::sdk::loadConvTile(place, dst, src);
  return {place};
}
PW_PLAIN(TEXPANDS, (AnyConvTile dst, AnyNumber scalar), "texpands", pw::sdk::AsOneRow(dst), scalar)
PW_PLAIN(TEXTRACT, (AnyTile dst, AnyConvTile src, uint16_t row = 0, uint16_t col = 0), "textract",
         pw::sdk::asCompact(dst), pw::sdk::AsFilters(src), {}, {}, row, col, 0, 0)
PW_PLAIN(TMOV, (AnyTile dst, AnyConvTile src), "textract", pw::sdk::asCompact(dst), pw::sdk::AsFilters(src), {}, {}, 0,
         0, 0, 0)

template <typename...>
RecordEvent TTRANS(AnyConvTile dst, AnyConvTile src, AnyTile tmp, PW_EVENTS) {
  pw::sdk::rearrange(place, dst, src, tmp);
  return {place};
}

template <typename = void, typename = void, SetFmatrixMode Mode = SetFmatrixMode::FMATRIX_A_MANUAL>
RecordEvent TIMG2COL(AnyTile dst, AnyConvTile src, uint16_t row = 0, uint16_t col = 0, PW_EVENTS) {
  pw::sdk::imageToColumns(place, dst, src, row, col, Mode);
  return {place};
}

#define PW_MANUAL_SETTING(NAME, statement)                                                                             \
  template <typename = void, SetFmatrixMode Mode = SetFmatrixMode::FMATRIX_A_MANUAL>                                   \
  RecordEvent NAME(AnyConvTile src, PW_EVENTS) {                                                                       \
    if constexpr (!pw::sdk::isAutomatic(Mode))                                                                         \
      statement;                                                                                                       \
    return {place};                                                                                                    \
  }
PW_MANUAL_SETTING(SETFMATRIX, pw::sdk::featureMap(Mode) = src.map)
PW_MANUAL_SETTING(SET_IMG2COL_PADDING, pw::bridge::registers().marginBits = src.marginBits)
PW_MANUAL_SETTING(SET_IMG2COL_RPT, pw::sdk::checkRepeats(place, src))
#undef PW_MANUAL_SETTING

} // namespace pto
