#include "sync/SyncFunction.h"

#include "dialect/Sections.h"
#include "dialect/SyncOps.h"
#include "legalize/Legalize.h"
#include "sync/Branches.h"
#include "sync/BufferIds.h"
#include "sync/EventIds.h"
#include "sync/Folding.h"
#include "sync/Materialize.h"
#include "sync/ScalarCache.h"
#include "sync/SolveBlock.h"
#include "sync/TwinArms.h"

namespace pw {
namespace {

Step fullBarrierStep(Operation *op) {
  Step step{.op = op};
  step.learns.fill(PipeSet::all());
  return step;
}

// There is one access for each touch.
void markLongOperands(const Effects &effects, MutableArrayRef<Access> accesses) {
  for (const auto [touch, tile] : llvm::zip_equal(effects.touches, accesses)) {
    const int64_t bytes = tile.bytes->span ? longVectorBytesOf(effects, touch) : 0;
    for (auto [sameTouch, same] : llvm::zip_equal(effects.touches, accesses)) {
      if (bytes == 0 || !same.bytes->span || same.bytes->span->start != tile.bytes->span->start ||
          longVectorBytesOf(effects, sameTouch) != bytes)
        continue;
      same.longInputBytes = touch.reads() ? bytes : same.longInputBytes;
      same.longResultBytes = touch.writes() ? bytes : same.longResultBytes;
    }
  }
}

class FunctionSync {
public:
  FunctionSync(func::FuncOp function, std::optional<CoreKind> core, Arch arch, const SyncOptions &options,
               const Callees &callees)
      : arch(arch), trustsLongVectorOps(options.trustLongVectorOps), core(core), callees(callees),
        twins(function, arch, /*isEnabled=*/options.mode != SyncMode::BufferIds),
        provenance(function, callees.of(function).isCalled), budget{.limit = options.eventIds} {
    // Ids of our own could nest within the author's, or within a caller's.
    if (const FunctionFacts &facts = callees.of(function);
        options.mode == SyncMode::BufferIds && !facts.hasOwnBufferIds && !facts.isCalled)
      bufferIds.emplace();
    function.walk([&](InstrOp instr) {
      // Only a hook adds any.
      if (instr.record().refineEffects)
        for (const HiddenFlag &flag : effectsOf(instr, arch).hiddenFlags)
          budget.hidden.add(flag.from, flag.to, flag.id);
    });
  }

  // Returns whether some flags got ids that rotate.
  bool solveBody(Block &body) {
    solve(body, scopeOf(body), /*mayPassOn=*/false);
    if (bufferIds)
      bufferIds->materialize();
    return rotatesIds;
  }

private:
  struct Solved {
    std::vector<Step> steps;
    BlockSync sync;
    std::vector<OpenHandoff> open;

    Step summary() && {
      Step step = summarize(steps, sync);
      step.open = std::move(open);
      return step;
    }
  };

  // The sync is in the IR afterwards, but for the primes and drains that stay open.
  Solved solve(Block &block, const Scope &scope, bool mayPassOn) {
    Solved solved;
    for (Operation &op : llvm::make_early_inc_range(block))
      if (std::optional<Step> step = stepOf(&op))
        solved.steps.push_back(std::move(*step));
    maintainScalarCache(solved.steps, scope.loopDepth ? scopeOf(block) : scope, provenance);
    solved.sync = plan(solved.steps, scope, mayPassOn);
    freePrimes(solved.steps, scope, solved.sync);
    solved.open = materialize(solved.steps, solved.sync);
    rotatesIds |= llvm::any_of(solved.sync.handoffs, [](const Handoff &handoff) { return handoff.distance > 1; });
    markFoldable(solved.steps, solved.sync, solved.open);
    return solved;
  }

  Scope scopeOf(Block &block, int64_t trips = 1) {
    return {&provenance.scalars().symbols(), arch, provenance.scalars().depthOf(&block), trips};
  }

  BlockSync plan(ArrayRef<Step> steps, const Scope &scope, bool mayPassOn) const {
    BlockSync sync = findSync(steps, scope, core);
    chooseFolds(steps, sync, /*isOutermost=*/scope.depth == 0);
    assignEventIds(sync, llvm::map_to_vector<0>(steps, [](const Step &step) { return step.ids; }), budget, mayPassOn);
    dropNeedlessSync(steps, scope, sync);
    return sync;
  }

  Step closedSummaryOf(Block &block) { return solve(block, scopeOf(block), /*mayPassOn=*/false).summary(); }

  // Empty for an op that sync can ignore.
  std::optional<Step> stepOf(Operation *op) {
    if (twins.isSetAside(op))
      return std::nullopt;
    if (auto instr = dyn_cast<InstrOp>(op)) {
      Step step = instructionStep(instr);
      if (const InstrOp twin = twins.twinOf(op))
        step.accesses.append(instructionStep(twin).accesses);
      return step;
    }
    if (auto barrier = dyn_cast<BarrierOp>(op); barrier && barrier.getPipe() != Pipe::All) {
      Step step{.op = op};
      if (!isSelfOrdered(barrier.getPipe(), arch))
        step.learns[barrier.getPipe()] = {barrier.getPipe()};
      return step;
    }
    if (isa<BarrierOp, FenceOp>(op))
      return fullBarrierStep(op);
    if (auto call = dyn_cast<func::CallOp>(op))
      return callStep(call);
    const std::optional<CoreKind> section = sectionCoreOf(op);
    if (op->getNumRegions() == 0 || (section && section != core))
      return std::nullopt;

    Operation *before = op->getPrevNode();
    Operation *after = op->getNextNode();
    Step step = section               ? closedSummaryOf(op->getRegion(0).front())
                : isa<scf::ForOp>(op) ? loopStep(cast<scf::ForOp>(op))
                : isa<scf::IfOp>(op)  ? branchStep(cast<scf::IfOp>(op))
                                      : whileStep(op);
    step.op = op;
    step.first = before ? before->getNextNode() : &op->getBlock()->front();
    step.last = after->getPrevNode();
    return step;
  }

  Step instructionStep(InstrOp instr) {
    const Effects effects = effectsOf(instr, arch);
    Step step = effects.drainsAllPipes ? fullBarrierStep(instr) : Step{.op = instr};
    for (const Touch &touch : effects.touches) {
      const SmallVector<const Footprint *, 1> footprints = provenance.footprintsOf(instr, touch);
      for (const Footprint *bytes : footprints)
        step.accesses.push_back({.bytes = bytes,
                                 .pipe = touch.pipe,
                                 .writes = touch.writes(),
                                 .isAtomicAdd = touch.isAtomicAdd,
                                 .isHandover = touch.isHandover,
                                 .accumulates = touch.accumulates,
                                 .product = touch.product.value_or(Extent()),
                                 .throughScalarCache = touch.throughScalarCache});
    }
    if (trustsLongVectorOps && step.accesses.size() == effects.touches.size())
      markLongOperands(effects, step.accesses);
    if (effects.usesLibraryScratch)
      step.accesses.push_back({.bytes = provenance.libraryScratch(), .pipe = effects.pipe, .writes = true});
    if (effects.publishesGlobalWrites)
      step.accesses.push_back({.bytes = provenance.anyGlobalMemory(), .onlyFollows = true});
    if (bufferIds)
      bufferIds->cover(step, effects);
    return step;
  }

  // A callee is synced on its own: it starts with idle pipes and clear flags, and must leave them so.
  std::optional<Step> callStep(func::CallOp call) {
    func::FuncOp callee = callees.calleeOf(call);
    const FunctionFacts &facts = callees.of(callee);
    if (!facts.usesPipes)
      return std::nullopt;
    Step step = fullBarrierStep(call);
    step.needsFullBarrier = true;
    step.ids = EventIdUse::everything();
    const Access anything{
        .bytes = provenance.anyGlobalMemory(), .pipe = Pipe::Mte3, .writes = true, .seenBy = PipeSet::all()};
    step.accesses.push_back(anything);
    if (facts.usesScalarCache)
      step.accesses.push_back({.bytes = anything.bytes, .throughScalarCache = true, .onlyFollows = true});
    if (callee.isExternal() || facts.hasOwnFlags || callee->hasAttr(kTailHintAttr)) {
      OpBuilder builder(call->getNextNode());
      step.last = BarrierOp::create(builder, call.getLoc(), Pipe::All);
    }
    return step;
  }

  Step loopStep(scf::ForOp loop) {
    const Interval trips = provenance.scalars().tripsOf(loop);
    Solved body = solve(*loop.getBody(), scopeOf(*loop.getBody(), trips.high), /*mayPassOn=*/true);
    // With no iteration, each drain takes its prime.
    PerPipe<PipeSet> skipped{};
    for (const Handoff &handoff : body.sync.handoffs)
      if (handoff.distance > 0 && !handoff.openBit)
        skipped[handoff.to].insert(handoff.from);
    Step step = std::move(body).summary();
    for (const PipeSet sources : skipped)
      step.primers = step.primers | sources;
    step.learns = trips.low > 0 ? step.learns : skipped;
    return step;
  }

  // The loop that repeats a branch, with nothing but branches between them.
  scf::ForOp loopAround(Operation *branch) {
    for (Operation *op = branch->getParentOp(); isa<scf::IfOp, scf::ForOp>(op); op = op->getParentOp())
      if (auto loop = dyn_cast<scf::ForOp>(op); loop && provenance.scalars().tripsOf(loop).high > 1)
        return loop;
    return nullptr;
  }

  Arm solveArm(Block &block) { return {&block, solve(block, scopeOf(block), /*mayPassOn=*/true).summary()}; }

  Step branchStep(scf::IfOp branch) {
    Arm other = branch.elseBlock() ? solveArm(*branch.elseBlock()) : Arm();
    Block &block = *branch.thenBlock();
    // Sync inside an arm costs nothing when the arm is skipped, and stands closer to the work. It cannot serve two
    // arms.
    const bool isOneArmed = other.summary.accesses.empty() && other.summary.ids == EventIdUse();
    scf::ForOp loop = isOneArmed ? loopAround(branch) : nullptr;
    if (!loop)
      return joinArms(solveArm(block), std::move(other));
    Scope scope = scopeOf(block, provenance.scalars().tripsOf(loop).high);
    scope.loopDepth = provenance.scalars().depthOf(loop.getBody());
    Step step = solve(block, scope, /*mayPassOn=*/true).summary();
    for (Access &access : step.accesses)
      access.isInBranch = true;
    for (const Pipe pipe : kPipes)
      step.learns[pipe] = step.learns[pipe] & other.summary.learns[pipe];
    return step;
  }

  Step whileStep(Operation *loop) {
    std::vector<Step> regions;
    for (Region &region : loop->getRegions()) {
      Step &step = regions.emplace_back(closedSummaryOf(region.front()));
      step.op = loop;
      step.first = &region.front().front();
    }
    Scope scope = scopeOf(*loop->getBlock(), kUnbounded);
    scope.isOneBlock = false;
    maintainScalarCache(regions, scope, provenance);
    const BlockSync sync = plan(regions, scope, /*mayPassOn=*/false);
    materializeAdjacent(regions, sync);
    // The loop ends after its first region, so what the second one orders does not count.
    Step step = summarize(regions, sync);
    step.learns = {};
    for (Access &access : step.accesses)
      access.seenBy = {};
    return step;
  }

  Arch arch;
  bool trustsLongVectorOps;
  std::optional<CoreKind> core;
  const Callees &callees;
  // It rearranges the code that provenance reads.
  TwinArms twins;
  Provenance provenance;
  EventIdBudget budget;
  std::optional<BufferIds> bufferIds;
  bool rotatesIds = false;
};

// What both kinds of core run, less the arithmetic.
SmallVector<Operation *> sharedStatementsOf(func::FuncOp function) {
  SmallVector<Operation *> ops;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (sectionCoreOf(op))
      return WalkResult::skip();
    if (op->getNumResults() == 0)
      ops.push_back(op);
    return WalkResult::advance();
  });
  return ops;
}

} // namespace

void syncFunction(func::FuncOp function, Arch arch, const SyncOptions &options, const Callees &callees) {
  // PyPTO reads an element that it does not use, to make one kernel depend on another. That is not worth a wait.
  function.walk([](InstrOp instr) {
    if (instr.is("load_scalar") && instr->use_empty())
      instr.erase();
  });
  const SmallVector<CoreKind, 2> cores =
      declaredCoreOf(function) ? SmallVector<CoreKind, 2>() : sectionedCoresOf(function);
  bool rotatesIds = false;
  if (cores.empty())
    rotatesIds = FunctionSync(function, coreOf(function), arch, options, callees).solveBody(function.front());
  // Sync between two sections names pipes that the other kind of core may not have.
  for (const CoreKind core : cores) {
    const DenseSet<Operation *> written(llvm::from_range, sharedStatementsOf(function));
    rotatesIds |= FunctionSync(function, core, arch, options, callees).solveBody(function.front());
    for (Operation *op : sharedStatementsOf(function))
      if (!written.contains(op))
        confineToCore(op, core);
  }
  // Each rotating flag computes its own id, often as the kernel computes its slot.
  if (rotatesIds)
    simplifyScalars(function);
}

} // namespace pw
