#include "sync/InsertSync.h"

#include "dialect/SyncOps.h"
#include "sync/ScalarCache.h"
#include "sync/SyncFunction.h"

namespace pw {
namespace {

bool isFullBarrier(Operation *op) {
  auto barrier = dyn_cast_if_present<BarrierOp>(op);
  return barrier && barrier.getPipe() == Pipe::All;
}

void warnOfOwnFlags(func::FuncOp function) {
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isFlagOp(op))
      return WalkResult::advance();
    op->emitWarning() << "@" << function.getName() << " has flags of its own, so automatic sync leaves it alone";
    return WalkResult::interrupt();
  });
}

void insertBarrierEverywhere(func::FuncOp function, Arch arch, const Callees &callees) {
  const bool usesCache = callees.of(function).usesScalarCache;
  function.walk([&](Operation *op) {
    auto instr = dyn_cast<InstrOp>(op);
    auto call = dyn_cast<func::CallOp>(op);
    if (!instr && !(call && callees.of(callees.calleeOf(call)).usesPipes))
      return;
    OpBuilder builder(op);
    if (!isFullBarrier(op->getPrevNode()))
      BarrierOp::create(builder, op->getLoc(), Pipe::All);
    const auto isGlobal = [](const Touch &touch) { return !isa<TileBufType, FifoType>(touch.operand.getType()); };
    if (usesCache && (call || llvm::any_of(effectsOf(instr, arch).touches, isGlobal))) {
      buildCacheFlush(builder, op->getLoc());
      BarrierOp::create(builder, op->getLoc(), Pipe::All);
    }
  });
}

// The cheaper tail waits for MTE3 alone, so it is granted only where nothing else writes global memory.
bool mayWaitForStoresOnly(func::FuncOp function, Arch arch) {
  auto hint = function->getAttrOfType<StringAttr>(kTailHintAttr);
  const auto checkPipe = [&](InstrOp instr) {
    return effectsOf(instr, arch).pipe == Pipe::Fix ? WalkResult::interrupt() : WalkResult::advance();
  };
  return hint && hint.getValue() == kStoresOnlyTail && !function.walk(checkPipe).wasInterrupted();
}

// IR that was compiled before has its tail, and keeps it.
void insertTail(func::FuncOp function, Arch arch, bool isSynced, bool storesScalars) {
  Operation *exit = function.front().getTerminator();
  const bool isFlushed = isa_and_present<DsbOp>(exit->getPrevNode());
  Operation *last = exit->getPrevNode();
  while (isa_and_present<DsbOp, CacheInvalidOp>(last))
    last = last->getPrevNode();
  const bool isDrained = isFullBarrier(last) && (!isSynced || last->hasAttr(kTailBarrierAttr));

  OpBuilder builder(exit);
  if (!isDrained && (isSynced || storesScalars)) {
    auto tail = BarrierOp::create(builder, exit->getLoc(), Pipe::All);
    if (isSynced)
      tail->setAttr(kTailBarrierAttr, builder.getUnitAttr());
    if (isSynced && mayWaitForStoresOnly(function, arch))
      tail->setAttr(kTailHintAttr, builder.getStringAttr(kStoresOnlyTail));
  }
  if (storesScalars && !(isDrained && isFlushed))
    buildCacheFlush(builder, exit->getLoc());
}

} // namespace

void insertSync(ModuleOp module, Arch arch, const SyncOptions &options) {
  const Callees callees(module);
  for (func::FuncOp function : module.getOps<func::FuncOp>()) {
    const FunctionFacts facts = callees.of(function);
    if (function.isExternal() || !facts.usesPipes)
      continue;
    bool isSynced = options.mode != SyncMode::AsWritten;
    if (options.mode == SyncMode::BarrierEverywhere) {
      insertBarrierEverywhere(function, arch, callees);
    } else if (isSynced && facts.hasOwnFlags) {
      if (options.warnsOfOwnFlags)
        warnOfOwnFlags(function);
      isSynced = false;
    } else if (isSynced) {
      syncFunction(function, arch, options, callees);
    }
    insertTail(function, arch, isSynced, facts.storesScalars);
  }
}

} // namespace pw
