// A stable merge sort of each row on the scalar unit, for integers that the vector unit's float keys cannot hold.
//
// Runs of kSortRun are sorted within the core. A longer row's runs are then merged two by two, through a window on
// each, back and forth between two halves of the block's workspace.
#pragma once

#include "tiles.h"
#include "walk.h"

namespace builtin {

template <typename T>
class ScalarSorter {
public:
  AICORE ScalarSorter(Bytes workspace, const SortTiling &tiling) : tiling(tiling) {
    if (tiling.length <= kSortRun)
      return;
    auto *keys = reinterpret_cast<__gm__ T *>(workspace + (get_block_idx() * tiling.workspacePerBlock()));
    halves = {keys, reinterpret_cast<__gm__ int32_t *>(keys + (2 * tiling.length))};
  }

  AICORE void run(Bytes x, Bytes values, Bytes indices) {
    const Row all{reinterpret_cast<__gm__ T *>(values), reinterpret_cast<__gm__ int32_t *>(indices)};
    for (int64_t row = get_block_idx(); row < tiling.rows; row += get_block_num())
      sortRow(reinterpret_cast<__gm__ T *>(x) + (row * tiling.length), all.from(row * tiling.length));
  }

private:
  struct Entry {
    T key;
    int32_t position;
  };

  // Entries in global memory.
  struct Row {
    __gm__ T *keys;
    __gm__ int32_t *positions;

    AICORE Row from(int64_t first) const { return {keys + first, positions + first}; }
  };

  // Up to kSortRun entries in the core.
  class List {
  public:
    AICORE explicit List(int number) : address(number * kSortRun * (sizeof(T) + sizeof(int32_t))) {}

    AICORE Entry at(int index) const { return {keys().GetValue(index), positions().GetValue(index)}; }
    AICORE void set(int index, Entry entry) const {
      keys().SetValue(index, entry.key);
      positions().SetValue(index, entry.position);
    }
    AICORE void loadAndNumber(__gm__ T *from, int count, int64_t first) const {
      moveRowAlone<true>(keys(count), from);
      for (int index = 0; index < count; ++index)
        positions().SetValue(index, static_cast<int32_t>(first + index));
    }
    template <bool Loads>
    AICORE void move(Row row, int count) const {
      moveRowAlone<Loads>(keys(count), row.keys);
      moveRowAlone<Loads>(positions(count), row.positions);
    }

  private:
    AICORE auto keys(int count = kSortRun) const { return tileAt<Vec<T, 1, kSortRun>>(address, 1, count); }
    AICORE auto positions(int count = kSortRun) const {
      return tileAt<Vec<int32_t, 1, kSortRun>>(address + (kSortRun * sizeof(T)), 1, count);
    }

    int address;
  };

  // Of the runs that start at `start` and at `start + length`. Each is read once and in order, by
  // `read(which run, index, end of that run)`.
  template <typename Read, typename Write>
  AICORE void merge(int64_t start, int64_t length, int64_t total, Read read, Write write) const {
    const int64_t bounds[] = {start, least(start + length, total), least(start + (2 * length), total)};
    int64_t next[] = {bounds[0], bounds[1]};
    Entry heads[2] = {};
    const auto fetch = [&](int side) {
      if (next[side] < bounds[side + 1])
        heads[side] = read(side, next[side], bounds[side + 1]);
    };
    fetch(0);
    fetch(1);
    for (int64_t index = start; index < bounds[2]; ++index) {
      const bool secondLeads = tiling.isDescending ? heads[1].key > heads[0].key : heads[1].key < heads[0].key;
      const int side = next[0] == bounds[1] || (next[1] < bounds[2] && secondLeads) ? 1 : 0;
      write(index, heads[side]);
      ++next[side];
      fetch(side);
    }
  }

  AICORE void sortRun(__gm__ T *x, int64_t first, Row out) const {
    const int count = least<int64_t>(kSortRun, tiling.length - first);
    int current = 0;
    List(current).loadAndNumber(x + first, count, first);
    for (int length = 1; length < count; length *= 2, current = 1 - current)
      for (int start = 0; start < count; start += 2 * length)
        merge(
            start, length, count, [&](int, int index, int) { return List(current).at(index); },
            [&](int index, Entry entry) { List(1 - current).set(index, entry); });
    List(current).template move<false>(out.from(first), count);
  }

  // Every run starts at a multiple of kSortRun, and so does every window.
  AICORE void mergeRuns(Row from, Row to, int64_t length) const {
    const auto read = [&](int side, int64_t index, int64_t end) {
      if (index % kSortRun == 0)
        List(side).template move<true>(from.from(index), least<int64_t>(kSortRun, end - index));
      return List(side).at(index % kSortRun);
    };
    const auto write = [&](int64_t index, Entry entry) {
      const List merged(2);
      const int place = index % kSortRun;
      merged.set(place, entry);
      if (place + 1 == kSortRun || index + 1 == tiling.length)
        merged.template move<false>(to.from(index - place), place + 1);
    };
    for (int64_t start = 0; start < tiling.length; start += 2 * length)
      merge(start, length, tiling.length, read, write);
  }

  AICORE void sortRow(__gm__ T *x, Row out) const {
    const auto placeOfRuns = [&](int64_t length, int pass) {
      return length >= tiling.length ? out : halves.from(pass % 2 * tiling.length);
    };
    for (int64_t first = 0; first < tiling.length; first += kSortRun)
      sortRun(x, first, placeOfRuns(kSortRun, 0));
    int pass = 0;
    for (int64_t length = kSortRun; length < tiling.length; length *= 2, ++pass)
      mergeRuns(placeOfRuns(length, pass), placeOfRuns(2 * length, pass + 1), length);
  }

  const SortTiling &tiling;
  Row halves{};
};

} // namespace builtin
