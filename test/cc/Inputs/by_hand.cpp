// Kernels that use what ptoas never prints. by_hand.py has their data and their results, in the same order.

#include <pto/pto-inst.hpp>

using namespace pto;

namespace {

template <typename T, int Rows, int Cols, int ValidCols = Cols, PadValue Pad = PadValue::Null>
using Vec = Tile<TileType::Vec, T, Rows, Cols, BLayout::RowMajor, Rows, ValidCols, SLayout::NoneBox, 512, Pad>;
template <TileType Memory, typename T, int Rows, int Cols, int ValidCols = Cols>
using Nz = Tile<Memory, T, Rows, Cols, BLayout::ColMajor, Rows, ValidCols, SLayout::RowMajor>;
template <typename T, int Rows, int Cols, Layout Order = Layout::ND>
using View = GlobalTensor<T, TileShape2D<T, Rows, Cols, Order>, BaseShape2D<T, Rows, Cols, Order>, Order>;

// Hands out tiles, and reads from and writes to one buffer each, front to back.
struct Bench {
  uint8_t *in, *out;
  int free = 0;

  template <typename Handle>
  Handle place() {
    Handle tile;
    TASSIGN(tile, 4096 * free++);
    return tile;
  }
  template <typename Tensor>
  static Tensor next(uint8_t *&cursor) {
    pipe_barrier(PIPE_ALL);
    Tensor view(reinterpret_cast<typename Tensor::DType *>(cursor));
    cursor += view.GetShape(0) * view.GetStride(0) * sizeof(typename Tensor::DType);
    return view;
  }
  template <typename Handle, Layout Order = Layout::ND>
  Handle load() {
    auto tile = place<Handle>();
    TLOAD(tile, next<View<typename Handle::DType, Handle::ValidRow, Handle::ValidCol, Order>>(in));
    pipe_barrier(PIPE_ALL);
    return tile;
  }
  template <Layout Order = Layout::ND, typename Handle>
  void store(const Handle &tile) {
    TSTORE(next<View<typename Handle::DType, Handle::ValidRow, Handle::ValidCol, Order>>(out), tile);
    pipe_barrier(PIPE_ALL);
  }
};

template <typename Handle, typename Other>
Handle over(const Other &other) {
  Handle tile;
  TASSIGN(tile, reinterpret_cast<uint64_t>(other.data()));
  return tile;
}

__global__ __vector__ void fused(Bench b) {
  auto x = b.load<Vec<half, 4, 32>>(), y = b.load<Vec<half, 4, 32>>(), z = b.load<Vec<half, 4, 32>>();
  auto bytes = b.place<Vec<int8_t, 4, 32>>();
  TMULADDDST(z, x, y), b.store(z);
  TFUSEDMULADD(z, x, y), b.store(z);
  TFUSEDMULADDRELU(z, x, y), b.store(z);
  TSUBRELU(z, x, y), b.store(z);
  TADDRELUCONV(bytes, x, y), b.store(bytes);
  TSUBRELUCONV(bytes, x, y), b.store(bytes);
  TPAIRREDUCESUM(z, x), b.store(over<Vec<half, 4, 32, 16>>(z));
  TAND(z, x, y), b.store(z);
  auto i = b.load<Vec<int32_t, 4, 32>>(), j = b.load<Vec<int32_t, 4, 32>>(), fresh = b.place<Vec<int32_t, 4, 32>>();
  TSUB(fresh, fresh, fresh), b.store(fresh);
  TADDDEQRELU(z, i, j, 0.25F, fresh), b.store(z);
}

__global__ __vector__ void nibbles(Bench b) {
  auto x = b.load<Vec<half, 2, 64>>();
  auto packed = b.place<Vec<int4b_t, 2, 64>>();
  TCVT(packed, x, RoundMode::CAST_FLOOR), b.store(over<Vec<uint8_t, 2, 64, 32>>(packed));
  TCVT(x, packed, RoundMode::CAST_NONE), b.store(x);
}

__global__ __vector__ void searches(Bench b) {
  auto x = b.load<Vec<float, 8, 64>>(), tmp = b.place<Vec<float, 8, 64>>();
  auto values = b.place<Vec<float, 8, 8, 1>>();
  auto places = b.place<Vec<uint32_t, 8, 8, 1>>();
  TROWARGMIN(values, places, x, tmp), b.store(values), b.store(places);
  auto tops = b.place<Vec<float, 1, 64>>();
  auto rows = b.place<Vec<uint32_t, 1, 64>>();
  TCOLARGMAX(tops, rows, x, tmp), b.store(tops), b.store(rows);
  auto mask = b.place<Vec<uint8_t, 8, 32, 8>>();
  TCMPS(mask, x, tops, CmpMode::LT), b.store(mask);

  auto limits = b.load<Vec<int32_t, 1, 8>>();
  auto counts = b.place<Vec<uint32_t, 1, 8>>();
  auto found = b.place<Vec<uint32_t, 8, 64>>();
  TGATHER<void, void, void, void, void, CmpMode::GT>(found, x, limits, counts, mask, 0), b.store(counts);
}

__global__ __vector__ void joins(Bench b) {
  auto x = b.load<Vec<float, 2, 16>>(), y = b.load<Vec<float, 2, 16>>(), z = b.load<Vec<float, 2, 16>>();
  auto ofX = b.load<Vec<int32_t, 2, 8, 1>>(), ofY = b.load<Vec<int32_t, 2, 8, 1>>();
  auto ofZ = b.place<Vec<int32_t, 2, 8, 1>>();
  TCONCAT(z, x, y, ofZ, ofX, ofY), b.store(z), b.store(ofZ);

  using List = Vec<float, 1, 8>;
  using Merged = Vec<float, 1, 16>;
  auto first = b.load<List>(), second = b.load<List>();
  MrgSortExecutedNumList taken;
  TMRGSORT<Merged, Merged, List, List, true>(over<Merged>(z), taken, b.place<Merged>(), first, second);
  ofZ.SetValue(0, taken.mrgSortList0);
  ofZ.SetValue(8, taken.mrgSortList1);
  b.store(ofZ);
}

__global__ __vector__ void pads(Bench b) {
  auto x = b.load<Vec<float, 2, 8, 5, PadValueCustom(-3.0F)>>();
  b.store(over<Vec<float, 2, 8>>(x));
  auto y = b.load<Vec<bfloat16_t, 2, 16, 5>>();
  auto wide = b.place<Vec<bfloat16_t, 2, 32, 32, PadValueCustom(bfloat16_t(1.5))>>();
  TFILLPAD_EXPAND(wide, y), b.store(wide);
}

__global__ __vector__ void fractals(Bench b) {
  using Whole = Nz<TileType::Vec, float, 16, 16>;
  using Part = Nz<TileType::Vec, float, 16, 16, 11>;
  auto x = b.load<Vec<float, 32, 32>>();
  auto one = b.load<Whole, Layout::NZ>(), two = b.place<Whole>();
  TEXTRACT(over<Part>(one), two, x, 1, 3, 16, 8), b.store<Layout::NZ>(one), b.store<Layout::NZ>(two);
  TINSERT(one, over<Nz<TileType::Vec, float, 16, 16, 3>>(two), 0, 8), b.store<Layout::NZ>(one);
}

__global__ __vector__ void intrinsics(Bench b) {
  auto *ub = static_cast<__ubuf__ int32_t *>(nullptr);
  copy_gm_to_ubuf(ub, b.in, 0, 4, 2, 1, 0);
  pipe_barrier(PIPE_ALL);
  set_mask_count();
  set_vector_mask(0, 3);
  vector_dup(ub, -1, 0, 1, 1, 8, 0);
  pipe_barrier(PIPE_ALL);
  set_mask_norm();
  set_vector_mask(0, 0b11);
  vector_dup(reinterpret_cast<__ubuf__ int32_t *>(64), -2, 2, 1, 1, 2, 0);
  pipe_barrier(PIPE_ALL);
  copy_ubuf_to_gm(b.out, ub, 0, 4, 1, 1, 0);
}

__global__ __vector__ void layouts(Bench b) {
  using Flat = Vec<float, 1, 256>;
  auto from = b.load<Flat>(), to = b.place<Flat>(), tmp = b.place<Flat>();
  using Planes = ConvTile<TileType::Vec, float, 256, Layout::NCHW, ConvTileShape<2, 16, 2, 4>>;
  using Blocks = ConvTile<TileType::Vec, float, 256, Layout::NC1HWC0, ConvTileShape<2, 2, 2, 4, 8>>;
  using Filters = ConvTile<TileType::Vec, float, 256, Layout::FRACTAL_Z, ConvTileShape<16, 1, 2, 8>>;
  using Volumes = ConvTile<TileType::Vec, float, 256, Layout::NCDHW, ConvTileShape<2, 13, 2, 2, 2>>;
  using Filters3d = ConvTile<TileType::Vec, float, 256, Layout::FRACTAL_Z_3D, ConvTileShape<16, 1, 2, 8>>;
  TTRANS(over<Blocks>(to), over<Planes>(from), tmp), b.store(to);
  TTRANS(over<Planes>(to), over<Blocks>(from), tmp), b.store(to);
  TTRANS(over<Filters>(to), over<Blocks>(from), tmp), b.store(to);
  TTRANS(over<Filters3d>(to), over<Volumes>(from), tmp), b.store(to);
}

// 32 channels of 7 x 8 and 16 filters of 3 x 2, with stride 2 down the image and dilation 2 across it: 4 x 8 places.
__global__ __cube__ void convolution(Bench b) {
  using Image = GlobalTensor<half, Shape<1, 2, 7, 8, 16>, Stride<1792, 896, 128, 16, 1>, Layout::NC1HWC0>;
  using Filters = GlobalTensor<half, Shape<2, 3, 2, 16, 16>, Stride<1536, 512, 256, 16, 1>, Layout::FRACTAL_Z>;
  using Result = GlobalTensor<float, Shape<1, 1, 4, 8, 16>, Stride<512, 512, 128, 16, 1>, Layout::NC1HWC0>;
  auto image = b.place<ConvTile<TileType::Mat, half, 1792, Layout::NC1HWC0, ConvTileShape<1, 2, 7, 8, 16>>>();
  auto filters = b.place<ConvTile<TileType::Mat, half, 3072, Layout::FRACTAL_Z, ConvTileShape<2, 3, 2, 16, 16>>>();
  TLOAD(image, b.next<Image>(b.in));
  TLOAD(filters, b.next<Filters>(b.in));
  const uint8_t margins[] = {2, 0, 1, 1};
  image.SetPadListArray(margins), image.SetPadValue(1), image.SetChannelSize(32);
  image.SetFmapH(7), image.SetFmapW(8), image.SetFilterH(3), image.SetFilterW(2);
  image.SetStrideH(2), image.SetDilationW(2);
  SETFMATRIX(image), SET_IMG2COL_PADDING(image);
  // Both have room to spare, which these two copies do not leave between fractals.
  auto left = b.place<TileLeft<half, 32, 128, 32, DYNAMIC>>();
  auto right = b.place<TileRight<half, 96, 32, 96, 16>>();
  auto sums = b.place<TileAcc<float, 32, 16>>();
  left = decltype(left)(96);
  for (int k = 0; k < 192; k += 96) {
    pipe_barrier(PIPE_ALL);
    TIMG2COL(left, image, 0, k), TEXTRACT(right, filters, k, 0);
    pipe_barrier(PIPE_ALL);
    k == 0 ? TMATMUL(sums, left, right) : TMATMUL_ACC(sums, left, right);
  }
  TSTORE(b.next<Result>(b.out), sums);
}

__global__ __cube__ void modes(Bench b) {
  auto x = b.load<Nz<TileType::Mat, float, 32, 16>>();
  auto y = b.load<Nz<TileType::Mat, float, 16, 16>>();
  auto left = b.place<TileLeft<float, 32, 16, 32, 8>>();
  auto right = b.place<TileRight<float, 16, 16, 8, 16>>();
  auto sums = b.place<TileAcc<float, 32, 16>>();
  left.SetKAligned(true);
  TMOV(left, x), TMOV(right, y);
  pipe_barrier(PIPE_ALL);
  for (const RoundMode mode : {RoundMode::CAST_RINT, RoundMode::CAST_ROUND})
    left.SetMadTF32Mode(mode), TMATMUL(sums, left, right), b.store(sums);
  left.ResetMadMode(), TMATMUL(sums, left, right), b.store(sums);

  auto staged = b.load<Tile<TileType::Mat, uint64_t, 1, 16>>();
  auto scales = over<Tile<TileType::Scaling, uint64_t, 1, 16>>(x);
  const auto bytes = b.next<View<int8_t, 32, 16>>(b.out);
  TMOV(scales, staged);
  TSTORE_FP(bytes, sums, scales);
}

// Both copies fill their last blocks.
__global__ __cube__ void blocks(Bench b) {
  const auto line = b.load<Tile<TileType::Mat, float, 1, 8, BLayout::RowMajor, 1, 5>>();
  b.store(over<Tile<TileType::Mat, float, 1, 8>>(line));
  auto x = b.load<Nz<TileType::Mat, half, 16, 16>>();
  auto y = b.load<Nz<TileType::Mat, half, 16, 16, 9>>();
  auto left = b.place<TileLeft<half, 16, 16>>();
  auto right = b.place<TileRight<half, 16, 16, 16, 9>>();
  auto sums = b.place<TileAcc<float, 16, 16, 16, 9>>();
  TMOV(left, x), TMOV(right, y), pipe_barrier(PIPE_ALL);
  TMATMUL(sums, left, right), pipe_barrier(PIPE_ALL);
  TMOV(x, sums), b.store<Layout::NZ>(x);
}

// Two pushes fill one entry, and the kernel signals and frees it itself. The ring follows the results.
__global__ __mix__(1, 2) void steering(Bench b) {
  TPipe<0, DIR_V2C, 1024, 1> pipe(b.out + 1024, 0, 0);
  if (get_subblockdim() == 1) {
    Tile<TileType::Mat, float, 16, 16> whole;
    pipe.cons.setWaitStatus(false), pipe.cons.setFreeStatus(false);
    pipe.cons.wait();
    TPOP(pipe, whole);
    pipe.cons.free();
    b.store(whole);
    return;
  }
  b.in += get_subblockid() * 512;
  pipe.prod.setRecordStatus(false);
  for (int part = 0; part < 2; ++part) {
    pipe.prod.setTileId(0, part), pipe.prod.setEntryOffset(512 * part);
    TPUSH<void, void, TILE_UP_DOWN>(pipe, b.load<Vec<float, 4, 16>>());
  }
  pipe.prod.record();
}

// The view is wider than the valid columns, and has more rows than the tile.
__global__ __vector__ void mismatch(Bench b) {
  auto x = b.load<Vec<float, 4, 8>>();
  View<float, 4, 8> view(reinterpret_cast<float *>(b.out));
  TSTORE(view, over<Vec<float, 2, 8, 3>>(x));
}

} // namespace

void launchKernel(int kernel, void *const *buffers) {
  void (*const kernels[])(Bench) = {fused,   nibbles,     searches, joins,  pads,     fractals, intrinsics,
                                    layouts, convolution, modes,    blocks, steering, mismatch};
  kernels[kernel]<<<1, nullptr, nullptr>>>({static_cast<uint8_t *>(buffers[0]), static_cast<uint8_t *>(buffers[1])});
}
