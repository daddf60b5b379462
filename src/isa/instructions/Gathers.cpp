#include "isa/instructions/Gathers.h"

#include "isa/Faults.h"
#include "isa/instructions/Families.h"

#include <algorithm>

namespace pw::isa {
namespace {

// The places that a pattern picks.
struct Picks {
  Position first;
  Extent step{1, 1};

  Position at(int64_t row, int64_t col) const { return {first.row + (row * step.rows), first.col + (col * step.cols)}; }
  Extent countIn(Extent size) const {
    return {(size.rows - first.row + step.rows - 1) / step.rows, (size.cols - first.col + step.cols - 1) / step.cols};
  }
};

Picks picksOf(MaskPattern pattern, PatternAxis axis) {
  constexpr std::pair<int64_t, int64_t> kFirstAndStep[] = {{0, 2}, {1, 2}, {0, 4}, {1, 4}, {2, 4}, {3, 4}, {0, 1}};
  const auto [first, step] = kFirstAndStep[static_cast<size_t>(pattern)];
  return axis == PatternAxis::Row ? Picks{{0, first}, {1, step}} : Picks{{first, 0}, {step, 1}};
}

void requireRoom(Core &core, std::string_view name, Extent room, Extent needed) {
  if (common(room, needed) != needed)
    failAsIt(core, FindingKind::OutOfBounds, text("needs ", needed, " elements of ", name, ", which has ", room));
}

// A5 takes 16-bit indices as unsigned.
int64_t indexAt(const Grid &indices, Position place, bool isA3) {
  const Scalar index = indices.get(place.row, place.col);
  return isA3 || indices.elementBytes() > 2 ? index.asInteger() : static_cast<int64_t>(index.bits);
}

// A3 gathers the rest of each row as a whole repeat, and takes the offsets of these repeats to follow each other.
void checkLastRepeats(Core &core, const Tile &dst, const Tile &offsets) {
  const int64_t end =
      ((dst.valid.rows - 1) * dst.layout.pitch()) + roundUp(dst.valid.cols * dst.layout.elementBytes, kRepeatBytes);
  if (end > dst.layout.byteSize())
    failAsIt(core, FindingKind::OutOfBounds,
             text("writes whole repeats of ", kRepeatBytes, " bytes on a3, which need ", end, " bytes of dst; it has ",
                  dst.layout.byteSize()));
  if (dst.valid.rows > 1 && offsets.layout.pitch() != kBlockBytes)
    reportMismatch(core, "needs offsets of 8 columns on a3 for several rows that end inside a repeat");
}

void gatherInAnyForm(Core &core, const Tile &dst, const Tile &src, const Tile *indices, const Argument &threshold,
                     const Tile *tmp, const Tile *cdst, MaskPattern pattern, PatternAxis axis, int64_t comparison,
                     int64_t offset) {
  if (indices)
    tgather(core, dst, src, *indices, tmp);
  else if (cdst)
    tgather(core, dst, src, threshold, *cdst, tmp, comparison == 0 ? Match::Equal : Match::Greater, offset);
  else
    tgather(core, dst, src, pattern, axis);
}

} // namespace

void tgather(Core &core, const Tile &dst, const Tile &src, const Tile &indices, const Tile *tmp) {
  if (!hasElements(core, "dst", dst))
    return;
  Execution run(core, Pipe::V);
  const Grid places = run.read("indices", indices, dst.valid);
  const Tile all = flattened(src);
  // An undefined index gives an undefined element, wherever it points.
  std::vector<int64_t> offsets;
  for (int64_t r = 0; r < places.rows(); ++r)
    for (int64_t c = 0; c < places.cols(); ++c) {
      const int64_t offset = offsets.emplace_back(places.isUndefined({r, c}) ? 0 : indexAt(places, {r, c}, run.isA3()));
      if (offset < 0 || offset >= all.layout.cols)
        core.fail(FindingKind::OutOfBounds,
                  text("indices[", r, ", ", c, "] is ", offset, ", but src has ", all.layout.cols, " elements"));
    }
  const Grid source = run.read("src", all, {1, std::ranges::max(offsets) + 1});
  Grid result(dst.element, dst.valid);
  for (int64_t r = 0; r < result.rows(); ++r)
    for (int64_t c = 0; c < result.cols(); ++c)
      result.paste({r, c}, source, {0, offsets[(r * result.cols()) + c]}, {1, 1});
  result.markUndefinedAsIn(places);
  run.write("dst", dst, result);
  // The offsets in bytes are kept in dst itself, if its elements have room for them.
  if (dst.layout.elementBytes != 4)
    run.useScratchOnA3(tmp);
}

void tgather(Core &core, const Tile &dst, const Tile &src, MaskPattern pattern, PatternAxis axis) {
  const Picks picks = picksOf(pattern, axis);
  if (!hasElements(core, "src", src) || isEmpty(picks.countIn(src.valid)))
    return;
  Execution run(core, Pipe::V);
  const Grid values = run.read("src", src, src.valid).as(dst.element);
  const auto [rows, cols] = picks.countIn(src.valid);
  const bool isPacked = axis == PatternAxis::Row;
  Grid result(dst.element, isPacked ? Extent{1, rows * cols} : Extent{rows, cols});
  for (int64_t r = 0; r < rows; ++r)
    for (int64_t c = 0; c < cols; ++c)
      result.paste(isPacked ? Position{0, (r * cols) + c} : Position{r, c}, values, picks.at(r, c), {1, 1});
  if (isPacked && dst.valid.rows > 1 && dst.valid.cols != dst.layout.cols)
    reportMismatch(core, text("writes its result without gaps, but only ", dst.valid.cols, " of the ", dst.layout.cols,
                              " columns of dst are valid"));
  run.write("dst", isPacked ? flattened(dst) : dst, result);
}

void tgather(Core &core, const Tile &dst, const Tile &src, const Argument &threshold, const Tile &cdst, const Tile *tmp,
             Match match, int64_t offset) {
  if (!hasElements(core, "src", src))
    return;
  const bool isA3 = core.arch() == Arch::A3;
  Execution run(core, isA3 ? Pipe::S : Pipe::V);
  if (isA3) {
    run.useScratch(tmp);
    run.scope.handOver(Pipe::V);
    run.detourThroughScalarUnit();
  }
  const Grid values = run.read("src", src, src.valid);
  const auto *ofRows = std::get_if<Tile *>(&threshold);
  const Grid limits = ofRows ? run.read("kValue", flattened(**ofRows), {1, values.rows()}, {.mustBeDefined = true})
                             : Grid::filled(std::get<Scalar>(threshold), {1, values.rows()});
  // A5 numbers the elements in whole vector registers.
  const int64_t pitch = isA3 ? src.layout.cols : roundUp(values.cols(), values.elementBytes() == 1 ? 128 : 64);
  Grid counts(cdst.element, {1, values.rows()});
  for (int64_t r = 0; r < values.rows(); ++r) {
    Grid found(dst.element, {1, values.cols()});
    const double limit = limits.get(0, r).convertedTo(src.element).asReal();
    int64_t count = 0;
    for (int64_t c = 0; c < values.cols(); ++c)
      if (const double value = values.get(r, c).asReal(); match == Match::Equal ? value == limit : value > limit)
        found.set(0, count++, offset + (r * pitch) + c);
    counts.set(0, r, isA3 ? count : count * found.elementBytes());
    if (values.isUndefined({r, 0}, found.size())) {
      found.markUndefined({}, found.size());
      counts.markUndefined({0, r});
      count = std::min(count, dst.layout.cols);
    }
    requireRoom(core, "dst", shapeOf(dst), {r + 1, count});
    run.write("dst", from(dst, {r, 0}), found.window({}, {1, count}));
  }
  run.useScratchOnA3(tmp);
  if (isA3)
    run.scope.continueOn(Pipe::S);
  run.write("cdst", flattened(cdst), counts);
}

void tgatherb(Core &core, const Tile &dst, const Tile &src, const Tile &offsets) {
  if (!hasElements(core, "dst", dst))
    return;
  Execution run(core, Pipe::V);
  const Extent block{1, elementsPerBlock(dst)};
  Grid result(dst.element, roundUp(dst.valid, block));
  const Extent blocks{result.rows(), result.cols() / block.cols};
  if (run.isA3() && dst.valid.cols * result.elementBytes() % kRepeatBytes != 0)
    checkLastRepeats(core, dst, offsets);
  const Grid places = run.read("offsets", offsets, blocks, {.mustBeDefined = true});
  const Tile all = flattened(src);
  int64_t end = 0;
  for (int64_t r = 0; r < blocks.rows; ++r)
    for (int64_t b = 0; b < blocks.cols; ++b) {
      const auto offset = static_cast<int64_t>(places.get(r, b).bits);
      end = std::max(end, offset + kBlockBytes);
      if (offset % kBlockBytes != 0 || end > all.layout.byteSize())
        core.fail(offset % kBlockBytes != 0 ? FindingKind::Misaligned : FindingKind::OutOfBounds,
                  text("offsets[", r, ", ", b, "] is ", offset, ", which starts no block of the ",
                       all.layout.byteSize(), " bytes of src"));
    }
  const Grid source = run.read("src", all, {1, end / all.layout.elementBytes}).as(dst.element);
  for (int64_t r = 0; r < blocks.rows; ++r)
    for (int64_t b = 0; b < blocks.cols; ++b)
      result.paste({r, b * block.cols}, source, {0, places.get(r, b).asInteger() / result.elementBytes()}, block);
  run.write("dst", dst, run.isA3() ? result : result.window({}, dst.valid));
}

void tscatter(Core &core, const Tile &dst, const Tile &src, const Tile *indexes, MaskPattern pattern,
              PatternAxis axis) {
  hasElements(core, "src", src);
  Execution run(core, Pipe::V);
  if (!indexes && pattern == MaskPattern::P1111)
    return run.write("dst", dst, run.read("src", src, src.valid));
  const Tile target = indexes ? flattened(dst) : dst;
  Grid result(dst.element, shapeOf(target));
  result.paste({}, padding(PadValue::Zero, dst.element, result.size()));
  const Extent size = indexes ? indexes->valid : src.valid;
  const Picks picks = picksOf(pattern, axis);
  if (!isEmpty(size)) {
    const Grid values = run.read("src", src, size);
    const Grid places = indexes ? run.read("indexes", *indexes, size, {.mustBeDefined = true}) : values;
    for (int64_t r = 0; r < size.rows; ++r)
      for (int64_t c = 0; c < size.cols; ++c) {
        const Position to = indexes ? Position{0, indexAt(places, {r, c}, run.isA3())} : picks.at(r, c);
        if (to.col < 0 || to.col >= result.cols() || to.row >= result.rows())
          core.fail(FindingKind::OutOfBounds, text("src[", r, ", ", c, "] goes to [", to.row, ", ", to.col,
                                                   "], outside the ", result.size(), " elements of dst"));
        result.paste(to, values, {r, c}, {1, 1});
      }
  }
  if (run.isA3())
    run.detourThroughScalarUnit();
  run.write("dst", target, result);
}

// `counts` may be null. It gets the bytes of each row, in the unit of the other counts.
static void joinCounted(Core &core, const Tile &dst, const Tile &src0, const Tile &src1, const Tile *counts,
                        const Tile &counts0, const Tile &counts1) {
  if (!hasElements(core, "dst", dst))
    return;
  Execution run(core, Pipe::V);
  if (run.isA3()) {
    run.detourThroughScalarUnit();
    run.scope.usesHiddenFlag(Pipe::S, Pipe::Mte3);
    run.scope.continueOn(Pipe::Mte2);
    run.scope.handOver(Pipe::S);
  }
  const Grid first = run.read("src0Idx", counts0, {dst.valid.rows, 1}, {.mustBeDefined = true});
  const Grid second = run.read("src1Idx", counts1, {dst.valid.rows, 1}, {.mustBeDefined = true});
  run.scope.continueOn(Pipe::V);
  Grid joined(first.element(), first.size());
  for (int64_t r = 0; r < dst.valid.rows; ++r) {
    int64_t filled = 0;
    const auto append = [&](std::string_view name, const Tile &src, const Grid &given) {
      const auto wanted = static_cast<uint32_t>(given.get(r, 0).asInteger() / given.elementBytes());
      const int64_t count = std::min<int64_t>(wanted, dst.valid.cols - filled);
      requireRoom(core, name, shapeOf(src), {r + 1, count});
      if (count > 0)
        run.write("dst", from(dst, {r, filled}), run.read(name, from(src, {r, 0}), {1, count}), kAtAnyElement);
      filled += count;
    };
    append("src0", src0, first);
    append("src1", src1, second);
    joined.set(r, 0, filled * joined.elementBytes());
  }
  if (!counts)
    return;
  // The scalar unit writes each count before it starts the copy of that row, so to later work they are those of V.
  run.write("dstIdx", *counts, joined);
}

void tconcatidx(Core &core, const Tile &dst, const Tile &src0, const Tile &src1, const Tile &counts0,
                const Tile &counts1) {
  joinCounted(core, dst, src0, src1, nullptr, counts0, counts1);
}

void addGathers(Table &table) {
  table.add("tgather", gatherInAnyForm, {"maskPattern", "axis", "cmpMode", "offset"});
  table.add("tgatherb", tgatherb);
  table.add("tscatter", tscatter, {"maskPattern", "axis"});
  table.add("tconcatidx", tconcatidx);
  table.add("tconcatidx.counted", joinCounted);
}

} // namespace pw::isa
