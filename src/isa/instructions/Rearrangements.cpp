#include "isa/instructions/Rearrangements.h"

#include "isa/Faults.h"
#include "isa/instructions/Families.h"
#include "target/Route.h"

#include <algorithm>

namespace pw::isa {
namespace {

// In `mat` the library copies nothing. It zeroes the rows and the whole blocks past the valid region of dst.
void zeroAroundValidRegion(Execution &run, const Tile &dst) {
  if (liesByColumns(dst))
    return zeroAroundValidRegion(run, transposed(dst));
  const auto [rows, cols] = shapeOf(dst);
  const Extent kept = inWholeBlocks(dst, dst.valid);
  run.write("dst", from(dst, {kept.rows, 0}), padding(PadValue::Zero, dst.element, {rows - kept.rows, kept.cols}));
  run.write("dst", from(dst, {0, kept.cols}), padding(PadValue::Zero, dst.element, {rows, cols - kept.cols}));
}

} // namespace

void tfillpad(Core &core, const Tile &dst, const Tile &src) {
  if (!hasElements(core, "dst", dst))
    return;
  Execution run(core, fillPipe(dst.memory));
  if (dst.memory == Memory::Mat)
    return zeroAroundValidRegion(run, dst);

  // A3 trusts that a source with the same pad value is padded to the end of its last block.
  hasElements(core, "src", src);
  const Extent blocks = inWholeBlocks(src, src.valid);
  const bool trustsSource = run.isA3() && src.pad == dst.pad && src.customPad == dst.customPad;
  const Grid kept = run.read("src", src, trustsSource ? blocks : src.valid).as(dst.element);
  const Extent whole{std::max(dst.valid.rows, kept.rows()), std::max(dst.layout.cols, kept.cols())};
  const Grid result = padded(kept, dst, whole);
  run.write("dst", dst, result);
  if (run.isA3() && !trustsSource && dst.layout.elementBytes == 1) {
    run.scope.handOver(Pipe::S);
    run.write("dst", from(dst, {0, kept.cols()}),
              result.window({0, kept.cols()}, {kept.rows(), blocks.cols - kept.cols()}));
  }
}

void tconcat(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) {
  if (!hasElements(core, "dst", dst))
    return;
  const Extent left{dst.valid.rows, src0.valid.cols};
  const Extent right{dst.valid.rows, src1.valid.cols};
  expectValidShape(core, "src0", src0, left);
  expectValidShape(core, "src1", src1, right);
  if (left.cols + right.cols > dst.layout.cols)
    failAsIt(core, FindingKind::OutOfBounds,
             text("joins ", left.cols, " and ", right.cols, " columns in dst, which has ", dst.layout.cols));
  Execution run(core, Pipe::V);
  run.write("dst", dst, run.read("src0", src0, left));
  const bool isAligned = left.cols % elementsPerBlock(dst) == 0;
  if (run.isA3() && !isAligned) {
    run.scope.handOver(Pipe::S);
    core.setFlag(Pipe::Mte2, Pipe::S, 0);
    core.waitFlag(Pipe::Mte2, Pipe::S, 0);
  }
  const Extent copied = run.isA3() && isAligned ? inWholeBlocks(src1, right) : right;
  run.write("dst", from(dst, {0, left.cols}), run.read("src1", src1, copied), kAtAnyElement);
}

void ttrans(Core &core, const Tile &dst, const Tile &src, const Tile *tmp) {
  if (!hasElements(core, "src", src))
    return;
  Execution run(core, Pipe::V);
  const int64_t strip = src.layout.elementBytes == 1 ? 32 : 16;
  if (run.isA3() && (dst.layout.cols % strip != 0 || src.layout.cols % elementsPerBlock(src) != 0))
    run.detourThroughScalarUnit();
  run.write("dst", dst, run.read("src", src, src.valid).transposed());
  run.useScratch(tmp);
}

void addRearrangements(Table &table) {
  for (const char *mnemonic : {"tfillpad", "tfillpad_expand", "tfillpad_inplace"})
    table.add(mnemonic, tfillpad);
  table.add("tconcat", tconcat);
  table.add("ttrans", ttrans);
}

} // namespace pw::isa
