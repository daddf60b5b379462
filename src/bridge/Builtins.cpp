#include "bridge/Builtins.h"

#include "bridge/CurrentCore.h"
#include "isa/Fifo.h"
#include "isa/RingMarks.h"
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

void openFifo(Core &core, isa::Fifo &fifo, FifoDirection direction, int64_t flagBase, int64_t slotBytes, int64_t slots,
              int64_t localSlots, bool noSplit, bool usesUnitFlag, bool namesGm, Pointer ring, int64_t inVec,
              int64_t inMat) {
  const bool ringInGm = core.arch() == Arch::A3 ? ring.address != 0 : namesGm;
  fifo = {.direction = direction,
          .flagBase = flagBase,
          .slotBytes = slotBytes,
          .slotCount = slots,
          .localSlotCount = ringInGm ? localSlots : slots,
          .noSplit = noSplit,
          .usesUnitFlag = usesUnitFlag,
          .ringInGm = ringInGm,
          .ring = ringInGm && ring.address != 0 ? std::optional(ring) : std::nullopt,
          .marks = &CurrentCore::get("a TPipe").launch.states.get<RingMarks>(),
          .vecAddress = inVec,
          .matAddress = inMat};
}

// In C++ the epilogue belongs to the push, and not to the FIFO.
void pushThroughFixpipe(Core &core, isa::Fifo &fifo, const isa::Tile &tile, const Argument &scale, pw::Element element,
                        isa::TensorLayout order, bool hasRelu, bool usesUnitFlag) {
  isa::Fifo once = fifo;
  once.epilogue = {element, order, hasRelu};
  once.usesUnitFlag = usesUnitFlag;
  findInstruction("tpush")->run(
      core, std::array<Argument, 5>{&once, const_cast<isa::Tile *>(&tile), {}, scale, isa::Scalar()});
  fifo.pushed = once.pushed;
}

// Gives the address of the view.
template <auto Bind>
isa::Scalar bindView(Core &core, isa::Fifo &fifo, const GlobalTensor &unbound, Split split) {
  GlobalTensor view = unbound;
  Bind(core, fifo, view, split);
  return isa::Scalar::ofInteger(view.data.address);
}

template <Handshake Step>
void takeStep(Core &core, isa::Fifo &fifo) {
  shakeHands(core, fifo, Step);
}

void addFifoEnds(Table &table) {
  table.add("open_fifo", openFifo);
  table.add("close_fifo", closeFifo);
  table.add("tpush.fixpipe", pushThroughFixpipe);
  table.add("talloc", bindView<talloc>);
  table.add("tpop.view", bindView<popView>);
  table.add("tpush.view", pushView);
  table.add("tfree.view", freeView);
  table.add("fifo.allocate", takeStep<Handshake::AwaitCredit>);
  table.add("fifo.record", takeStep<Handshake::SignalReady>);
  table.add("fifo.wait", takeStep<Handshake::AwaitReady>);
  table.add("fifo.free", takeStep<Handshake::SignalCredit>);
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
