#include "dialect/CallGraph.h"
#include "dialect/TileOps.h"
#include "plan/Allocations.h"
#include "plan/FreeBytes.h"
#include "plan/HandSync.h"
#include "plan/Plan.h"

#include <llvm/ADT/MapVector.h>

namespace pw {
namespace {

// The instructions of one function that get a scratch tile, and its type.
using Needs = llvm::MapVector<Operation *, TileBufType>;

Needs needsOf(func::FuncOp function, const PlanOptions &options) {
  const Arch arch = archOf(function);
  Needs needs;
  std::optional<bool> keepsPlainForms;
  function.walk([&](InstrOp instr) {
    const InstrRecord &record = instr.record();
    if (!record.scratchNeed || instr.operand(kScratchOperand))
      return;
    const ScratchNeed need = record.scratchNeed(instr, arch);
    if (!need.type)
      return;
    // Scratch may move an instruction to another pipe, which hand-written flags would not follow.
    if (!keepsPlainForms)
      keepsPlainForms = options.addressesGiven || hasHandWrittenFlags(function);
    if (!need.canDoWithout || !*keepsPlainForms)
      needs[instr] = need.type;
  });
  return needs;
}

// A dynamic side of the valid shape follows that of dst.
void giveScratch(Operation *op, TileBufType type, Value address) {
  OpBuilder builder(op);
  auto instr = cast<InstrOp>(op);
  Value rows;
  Value cols;
  if (const Extent valid = type.getValid(); valid.rows == kDynamic || valid.cols == kDynamic) {
    const Type index = builder.getIndexType();
    auto ofDst = GetValidShapeOp::create(builder, op->getLoc(), index, index, instr.operand("dst"));
    rows = valid.rows == kDynamic ? Value(ofDst.getValidRow()) : Value();
    cols = valid.cols == kDynamic ? Value(ofDst.getValidCol()) : Value();
  }
  instr.setOperand(kScratchOperand, AllocTileOp::create(builder, op->getLoc(), type, address, rows, cols));
}

// Finds addresses for scratch among those that the input gives, for one group of functions.
class ScratchPlacer {
public:
  ScratchPlacer(ArrayRef<func::FuncOp> group, const CallGraph &calls)
      : calls(calls), reserved(reservedBlocks(group)), touched(reserved), touchedTwice(reserved.size()) {
    for (const func::FuncOp function : group) {
      const Blocks own = allocatedBlocks(function, calls.isCalled(function));
      Blocks shared = own;
      touchedTwice |= shared &= touched;
      touched |= own;
    }
    touchedOrGiven = touched;
  }

  LogicalResult place(func::FuncOp function, const Needs &needs, bool isSynced) {
    DenseMap<Operation *, std::optional<int64_t>> addresses;
    DenseSet<Operation *> homeless;
    const Arch arch = archOf(function);
    for (const auto &[instr, type] : needs) {
      const bool needsBytes = cast<InstrOp>(instr).record().touchesScratchOn(arch);
      addresses[instr] = needsBytes ? takeUntouched(type.getByteSize(), isSynced) : 0;
      if (!addresses[instr])
        homeless.insert(instr);
    }
    if (isSynced && !homeless.empty()) {
      const Blocks offLimits = offLimitsTo(function);
      forEachBusySet(function, calls.isCalled(function), homeless, [&](InstrOp instr, Blocks busy) {
        addresses[instr] = findGap(busy |= offLimits, needs.lookup(instr).getByteSize());
      });
    }
    AddressConstants constants(function);
    for (const auto &[instr, type] : needs) {
      if (!addresses[instr])
        return refuse(instr, type, isSynced);
      giveScratch(instr, type, constants.of(*addresses[instr]));
    }
    return success();
  }

private:
  // Each instruction gets its own bytes while they last, since sharing them needs a barrier.
  std::optional<int64_t> takeUntouched(int64_t bytes, bool mayShare) {
    const std::optional<int64_t> address = findGap(touchedOrGiven, bytes);
    if (!address)
      return mayShare ? findGap(touched, bytes) : std::nullopt;
    addRange(touchedOrGiven, *address, bytes);
    return address;
  }

  // What another function or a FIFO may hold.
  Blocks offLimitsTo(func::FuncOp function) const {
    Blocks blocks = touched;
    blocks.reset(allocatedBlocks(function, calls.isCalled(function)));
    blocks |= touchedTwice;
    return blocks |= reserved;
  }

  static LogicalResult refuse(Operation *instr, TileBufType type, bool isSynced) {
    InFlightDiagnostic error = instr->emitOpError("requires explicit tmp: it needs ");
    error << type.getByteSize() << " bytes of " << describe(Memory::Vec)
          << ", and that many are not provably free here";
    error.attachNote() << "give it a tmp operand of type " << type;
    if (!isSynced)
      error.attachNote() << "only automatic sync lets scratch use bytes that the kernel touches elsewhere";
    return error;
  }

  const CallGraph &calls;
  Blocks reserved;
  Blocks touched;
  // By two functions, or by one and a FIFO.
  Blocks touchedTwice;
  Blocks touchedOrGiven;
};

} // namespace

LogicalResult addScratch(ModuleOp module, const PlanOptions &options) {
  DenseMap<func::FuncOp, Needs> needsByFunction;
  for (const func::FuncOp function : module.getOps<func::FuncOp>())
    if (Needs needs = needsOf(function, options); !needs.empty())
      needsByFunction[function] = std::move(needs);
  if (!options.addressesGiven)
    for (const auto &[function, needs] : needsByFunction)
      for (const auto &[instr, type] : needs)
        giveScratch(instr, type, /*address=*/nullptr);
  if (!options.addressesGiven || needsByFunction.empty())
    return success();

  const CallGraph calls(module);
  for (const ArrayRef<func::FuncOp> group : calls.groups()) {
    ScratchPlacer placer(group, calls);
    for (const func::FuncOp function : group)
      if (failed(
              placer.place(function, needsByFunction[function], options.syncFollows && !hasHandWrittenFlags(function))))
        return failure();
  }
  return success();
}

} // namespace pw
