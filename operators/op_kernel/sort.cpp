// A stable merge sort of each row, on pairs of a float and its position.
//
// The vector unit sorts downwards only. Upwards is the same with the row reversed before and after, which unlike
// negating keeps NaN the greatest value. Runs of kSortRun are sorted within the core; a longer row's runs are then
// merged two by two, back and forth between two halves of the block's workspace.

#include "conveyor.h"
#include "scalar_sort.h"
#include "walk.h"

using namespace builtin;

class RowSorter {
public:
  AICORE RowSorter(Bytes x, Bytes values, Bytes indices, Bytes workspace, const SortTiling &tiling)
      : x(x), values(values), indices(indices), tiling(tiling),
        runs(reinterpret_cast<__gm__ float *>(workspace + (get_block_idx() * tiling.workspacePerBlock()))) {}

  AICORE void run() {
    auto ramp = tileAt<Integers>(kRamp, 1, paddedLengthOf(least<int64_t>(tiling.length, kSortRun)));
    TCI<Integers, int32_t, 0>(ramp, 0);
    PtoSetWaitFlag<PIPE_S, PIPE_V>();
    for (row = get_block_idx(); row < tiling.rows; row += get_block_num()) {
      if (tiling.length <= kSortRun)
        emit(sortRun(0, tiling.length), 0, tiling.length);
      else
        sortLongRow();
    }
    conveyor.drain();
  }

private:
  // In floats.
  static constexpr int kPair = 2;
  static constexpr int kSortedBlock = 32;
  static constexpr int kMergeWindow = kSortRun / 2;
  static constexpr int kKeys = Conveyor::kEnd;
  static constexpr int kOther = kKeys + Conveyor::kTileBytes;
  static constexpr int kRamp = kOther + Conveyor::kTileBytes;
  static constexpr int kPlaces = kRamp + Conveyor::kTileBytes;
  static constexpr int kScratch = kPlaces + Conveyor::kTileBytes;
  static constexpr int kMerged = kScratch + Conveyor::kTileBytes;
  static constexpr int kPing = kMerged + Conveyor::kTileBytes;
  static constexpr int kPong = kPing + (kPair * Conveyor::kTileBytes);

  using Floats = Vec<float, 1, kSortRun>;
  using Integers = Vec<int32_t, 1, kSortRun>;
  using Pairs = Vec<float, 1, kPair * kSortRun>;
  using MergePairs = Vec<float, 1, kPair * kMergeWindow>;

  // Each merge within the core joins four runs.
  AICORE static int paddedLengthOf(int count) {
    int length = kSortedBlock;
    while (length < count)
      length *= 4;
    return length;
  }

  AICORE Window windowOf(Bytes tensor, aclDataType type, int64_t first, int count) const {
    return {tensor, type, (row * tiling.length) + (tiling.isDescending ? first : tiling.length - first - count), 0};
  }

  AICORE static Integers affine(int address, Integers &from, int32_t factor, int32_t addend) {
    auto result = tileAt<Integers>(address, 1, from.GetValidCol());
    TMULS(result, from, factor);
    vectorBarrier();
    TADDS(result, result, addend);
    vectorBarrier();
    return result;
  }

  AICORE static Integers sequence(int count, int32_t first, int32_t step) {
    auto ramp = tileAt<Integers>(kRamp, 1, count);
    return affine(kPlaces, ramp, step, first);
  }

  // Elements first, first + step and so on of the tile at `source`.
  template <typename T, int SourceCols>
  AICORE static Vec<T, 1, kSortRun> pick(int address, int source, int count, int32_t first, int32_t step) {
    auto result = tileAt<Vec<T, 1, kSortRun>>(address, 1, count);
    auto from = tileAt<Vec<T, 1, SourceCols>>(source, 1, SourceCols);
    auto places = sequence(count, first, step);
    auto scratch = tileAt<Integers>(kScratch, 1, count);
    TGATHER(result, from, places, scratch);
    vectorBarrier();
    return result;
  }

  // A write leaves the rest of its last 32 bytes undefined.
  AICORE static void padLastBlock(int count) {
    constexpr int kBlock = 8;
    using Block = Tile<TileType::Vec, float, 1, kBlock, BLayout::RowMajor, DYNAMIC, DYNAMIC, SLayout::NoneBox,
                       TileConfig::fractalABSize, PadValue::Min>;
    if (count % kBlock == 0)
      return;
    const int address = kKeys + (count / kBlock * kBlock * sizeof(float));
    auto written = tileAt<Vec<float, 1, kBlock>>(address, 1, count % kBlock);
    auto whole = tileAt<Block>(address, 1, kBlock);
    TFILLPAD_INPLACE(whole, written);
    vectorBarrier();
  }

  // Gives the address of the sorted pairs. The padding has the last positions, so it stays behind every real -inf.
  AICORE int sortRun(int64_t first, int count) {
    const int padded = paddedLengthOf(count);
    auto keys = tileAt<Floats>(kKeys, 1, padded);
    TEXPANDS(keys, -__builtin_inff());
    vectorBarrier();
    auto loaded = tileAt<Floats>(tiling.isDescending ? kKeys : kOther, 1, count);
    conveyor.load(loaded, windowOf(x, tiling.type, first, count));
    if (!tiling.isDescending)
      pick<float, kSortRun>(kKeys, kOther, count, count - 1, -1);
    padLastBlock(count);

    sequence(padded, first, 1);
    auto positions = tileAt<Vec<uint32_t, 1, kSortRun>>(kPlaces, 1, padded);
    int address = kPing;
    auto pairs = tileAt<Pairs>(address, 1, kPair * padded);
    TSORT32(pairs, keys, positions);
    vectorBarrier();
    for (int length = kSortedBlock; length < padded; length *= 4) {
      address = kPing + kPong - address;
      auto merged = tileAt<Pairs>(address, 1, kPair * padded);
      TMRGSORT(merged, pairs, kPair * length);
      vectorBarrier();
      TASSIGN(pairs, address);
    }
    return address;
  }

  AICORE void emit(int pairs, int64_t first, int count) {
    const int32_t start = tiling.isDescending ? 0 : kPair * (count - 1);
    const int32_t step = tiling.isDescending ? kPair : -kPair;
    auto keys = pick<float, Pairs::Cols>(kKeys, pairs, count, start, step);
    conveyor.store(windowOf(values, tiling.type, first, count), keys);
    auto positions = pick<int32_t, Pairs::Cols>(kOther, pairs, count, start + 1, step);
    if (!tiling.isDescending)
      affine(kOther, positions, -1, tiling.length - 1);
    conveyor.store(windowOf(indices, ACL_INT32, first, count), positions);
  }

  // Each step of a merge depends on the last, so these copies overlap nothing.
  template <bool Loads>
  AICORE static void movePairs(int address, __gm__ float *global, int count) {
    moveRowAlone<Loads>(tileAt<Pairs>(address, 1, kPair * count), global);
  }

  // How many of the merged pairs come from the second run, whose positions start at `boundary`.
  AICORE static int countFromSecond(int count, int64_t boundary) {
    auto flags = pick<int32_t, MergePairs::Cols>(kOther, kMerged, count, 1, kPair);
    affine(kOther, flags, 1, 1 - boundary);
    TMAXS(flags, flags, 0);
    vectorBarrier();
    TMINS(flags, flags, 1);
    vectorBarrier();
    auto ones = tileAt<Floats>(kKeys, 1, count);
    auto scratch = tileAt<Floats>(kScratch, 1, count);
    auto sum = tileAt<Vec<float, 1, 8>>(kPlaces, 1, 1);
    Conveyor::convert(ones, flags);
    TROWSUM(sum, ones, scratch);
    PtoSetWaitFlag<PIPE_V, PIPE_S>();
    return static_cast<int>(sum.GetValue(0));
  }

  // The first kMergeWindow pairs of a merge lie within the first kMergeWindow of each run.
  AICORE static void mergeRuns(__gm__ float *from, __gm__ float *to, int64_t start, int64_t middle, int64_t end) {
    constexpr int kSecond = kPing + Conveyor::kTileBytes;
    for (int64_t first = start, second = middle, done = start; done < end;) {
      const int firstCount = least<int64_t>(kMergeWindow, middle - first);
      const int secondCount = least<int64_t>(kMergeWindow, end - second);
      const int count = least(kMergeWindow, firstCount + secondCount);
      int fromSecond = firstCount == 0 ? count : 0;
      if (firstCount == 0 || secondCount == 0) {
        movePairs<true>(kMerged, from + (kPair * (firstCount == 0 ? second : first)), count);
      } else {
        movePairs<true>(kPing, from + (kPair * first), firstCount);
        movePairs<true>(kSecond, from + (kPair * second), secondCount);
        auto a = tileAt<MergePairs>(kPing, 1, kPair * firstCount);
        auto b = tileAt<MergePairs>(kSecond, 1, kPair * secondCount);
        auto merged = tileAt<MergePairs>(kMerged, 1, kPair * count);
        auto scratch = tileAt<Pairs>(kPong, 1, Pairs::Cols);
        MrgSortExecutedNumList taken;
        TMRGSORT<MergePairs, Pairs, MergePairs, MergePairs, false>(merged, taken, scratch, a, b);
        vectorBarrier();
        fromSecond = countFromSecond(count, middle);
      }
      movePairs<false>(kMerged, to + (kPair * done), count);
      first += count - fromSecond;
      second += fromSecond;
      done += count;
    }
  }

  AICORE void sortLongRow() {
    const int64_t length = tiling.length;
    __gm__ float *from = runs;
    __gm__ float *to = runs + (kPair * length);
    for (int64_t first = 0; first < length; first += kSortRun) {
      const int count = least<int64_t>(kSortRun, length - first);
      movePairs<false>(sortRun(first, count), from + (kPair * first), count);
    }
    for (int64_t run = kSortRun; run < length; run *= 2) {
      for (int64_t start = 0; start < length; start += 2 * run)
        mergeRuns(from, to, start, least(start + run, length), least(start + (2 * run), length));
      __gm__ float *merged = to;
      to = from;
      from = merged;
    }
    for (int64_t first = 0; first < length; first += kSortRun) {
      const int count = least<int64_t>(kSortRun, length - first);
      movePairs<true>(kPing, from + (kPair * first), count);
      emit(kPing, first, count);
    }
  }

  Bytes x, values, indices;
  const SortTiling &tiling;
  __gm__ float *runs;
  Conveyor conveyor;
  int64_t row = 0;
};

extern "C" __global__ __vector__ AICORE void sort(Bytes x, Bytes y1, Bytes y2, Bytes workspace, Bytes tilingBytes) {
  GET_TILING_DATA_WITH_STRUCT(SortTiling, tiling, tilingBytes);
  if (tiling.type == ACL_INT64)
    ScalarSorter<int64_t>(workspace, tiling).run(x, y1, y2);
  else if (tiling.type == ACL_INT32)
    ScalarSorter<int32_t>(workspace, tiling).run(x, y1, y2);
  else
    RowSorter(x, y1, y2, workspace, tiling).run();
  pipe_barrier(PIPE_ALL);
}
