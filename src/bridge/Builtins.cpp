#include "bridge/Builtins.h"

#include "isa/Fifo.h"
#include "isa/instructions/Families.h"

#include <bit>

namespace pw::bridge {
namespace {

using namespace isa;

// A kernel may cast any number to a pipe.
Pipe pipeAt(Core &core, int64_t number, Pipe last = Pipe::Fix) {
  if (number < 0 || number > static_cast<int64_t>(last))
    core.fail(FindingKind::IllegalSync, number == static_cast<int64_t>(Pipe::All)
                                            ? "PIPE_ALL names no pipe: only a barrier takes it"
                                            : text(number, " names no pipe"));
  return static_cast<Pipe>(number);
}

void addSync(Table &table) {
  table.add(
      "set_flag", +[](Core &core, int64_t from, int64_t to, int64_t id) {
        core.setFlag(pipeAt(core, from), pipeAt(core, to), id);
      });
  table.add(
      "wait_flag", +[](Core &core, int64_t from, int64_t to, int64_t id) {
        core.waitFlag(pipeAt(core, from), pipeAt(core, to), id);
      });
  table.add("barrier", +[](Core &core, int64_t pipe) { core.barrier(pipeAt(core, pipe, Pipe::All)); });
  table.add(
      "get_buf",
      +[](Core &core, int64_t pipe, int64_t id, bool blocks) { core.getBuffer(pipeAt(core, pipe), id, blocks); });
  table.add("rls_buf", +[](Core &core, int64_t pipe, int64_t id) { core.releaseBuffer(pipeAt(core, pipe), id); });
  table.add(
      "dcci", +[](Core &core, Pointer line) { core.flushScalarCache(std::bit_cast<const void *>(line.address)); });
  table.add("dsb", +[](Core &core) { core.awaitWriteBacks(); });
  table.add("trap", +[](Core &core) { core.fail(FindingKind::Assertion, "the kernel traps"); });
  table.add("assert", +[](Core &core) { core.fail(FindingKind::Assertion, "the assertion fails"); });
}

void openFifo(Core &, Fifo &room, FifoDirection direction, int64_t flagBase, int64_t slotBytes, int64_t slots,
              int64_t localSlots, bool noSplit, Pointer ring, int64_t inVec, int64_t inMat) {
  Fifo &fifo = *new (&room) Fifo{.direction = direction,
                                 .flagBase = flagBase,
                                 .slotBytes = slotBytes,
                                 .slotCount = slots,
                                 .localSlotCount = ring.address != 0 ? localSlots : slots,
                                 .noSplit = noSplit,
                                 .ringInGm = ring.address != 0,
                                 .vecAddress = inVec,
                                 .matAddress = inMat};
  if (fifo.ringInGm)
    fifo.ring = ring;
}

void addFifoEnds(Table &table) {
  table.add("open_fifo", openFifo);
  table.add("close_fifo", closeFifo);
  table.add("tpush", +[](Core &core, Fifo &fifo, const Tile &tile, Split split) { tpush(core, fifo, tile, split); });
  table.add("tpop", +[](Core &core, Fifo &fifo, Tile &tile, Split split) { tpop(core, fifo, tile, split); });
}

} // namespace

const Instruction *findBuiltin(std::string_view mnemonic) {
  static const Table builtins = [] {
    Table table;
    addSync(table);
    addFifoEnds(table);
    return table;
  }();
  const auto found = std::ranges::find(builtins.instructions, mnemonic, &Instruction::mnemonic);
  return found == builtins.instructions.end() ? nullptr : &*found;
}

} // namespace pw::bridge
