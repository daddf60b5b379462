#include "check/Decoder.h"

#include "dialect/SyncOps.h"

#include "dialect/ControlOps.h"
#include "dialect/Sections.h"
#include <llvm/Support/SaveAndRestore.h>

namespace pw::check {
namespace {

// Inlining may grow a kernel exponentially.
constexpr size_t kMostNodes = size_t{1} << 22;
constexpr size_t kDeepestCalls = 16;

SmallVector<Expr *> fieldsOf(Known &known) {
  SmallVector<Expr *> fields{&known.number, &known.root};
  llvm::append_range(fields, llvm::make_pointer_range(known.sizes));
  llvm::append_range(fields, llvm::make_pointer_range(known.strides));
  return fields;
}

} // namespace

void forEachNode(const Sequence &sequence, function_ref<void(const Node &)> visit) {
  for (const Node &node : sequence) {
    visit(node);
    if (const auto *branch = std::get_if<std::unique_ptr<Branch>>(&node.action)) {
      forEachNode((*branch)->thenArm, visit);
      forEachNode((*branch)->elseArm, visit);
    } else if (const auto *loop = std::get_if<std::unique_ptr<Loop>>(&node.action)) {
      forEachNode((*loop)->head, visit);
      forEachNode((*loop)->tail, visit);
    }
  }
}

void forEachAssignment(const Sequence &sequence, function_ref<void(const Assignment &)> visit) {
  forEachNode(sequence, [&](const Node &node) {
    if (const auto *assign = std::get_if<Assign>(&node.action))
      llvm::for_each(assign->assignments, visit);
    else if (const auto *loop = std::get_if<std::unique_ptr<Loop>>(&node.action))
      for (const Assignments *assignments : {&(*loop)->begin, &(*loop)->next, &(*loop)->finish, &(*loop)->skip})
        llvm::for_each(*assignments, visit);
  });
}

SmallVector<CoreKind, 2> coresToDecode(func::FuncOp kernel, const CallGraph &calls) {
  SmallVector<func::FuncOp> functions = calls.reachableFrom(kernel);
  functions.push_back(kernel);
  SmallVector<CoreKind, 2> cores = sectionedCoresOf(functions);
  if (const std::optional<CoreKind> declared = declaredCoreOf(kernel); declared && !cores.empty())
    return {*declared};
  return cores;
}

std::unique_ptr<Program> decode(func::FuncOp function, std::optional<int64_t> subBlock, std::optional<CoreKind> core) {
  auto program = std::make_unique<Program>();
  program->function = function;
  program->arch = archOf(function);
  program->core = core ? core : coreOf(function);
  Decoder(*program, subBlock, core).decodeKernel();
  return program;
}

void Decoder::decodeKernel() {
  current = &program.body;
  callStack.push_back(program.function);
  for (const Value argument : program.function.getArguments())
    known(argument);
  decodeBlock(program.function.front());
  for (const auto &[end, offset] : entryOffsets)
    current->insert(current->begin(), {end.first.getDefiningOp(), Assign{{{offset, 0}}}});
  for (const auto &[handle, cells] : fifos) {
    current->insert(current->begin(), {cells.op, Assign{{{cells.nextSlot, 0}, {cells.held, 0}}}});
    emit(cells.op, Require{.value = Expr::of(cells.held),
                           .allowed = {0, 0},
                           .kind = FindingKind::FifoImbalance,
                           .message = "the kernel ends with {0} popped slot(s) of this FIFO not freed"});
  }
  findWatchers();
}

const Known &Decoder::known(Value value) {
  if (const auto found = values.find(value.getAsOpaquePointer()); found != values.end())
    return found->second;
  return values[value.getAsOpaquePointer()] = unknownOf(value);
}

SmallVector<Known, 0> Decoder::knownOf(ValueRange range) {
  return llvm::map_to_vector<0>(range, [&](Value value) { return known(value); });
}

void Decoder::decodeBlock(Block &block) {
  for (Operation &op : block.without_terminator())
    decodeOp(&op);
}

void Decoder::decodeOp(Operation *op) {
  if (auto instr = dyn_cast<InstrOp>(op))
    decodeInstruction(instr);
  else if (auto branch = dyn_cast<scf::IfOp>(op))
    return decodeIf(branch);
  else if (auto loop = dyn_cast<scf::ForOp>(op))
    return decodeFor(loop);
  else if (auto loop = dyn_cast<scf::WhileOp>(op))
    return decodeWhile(loop);
  else if (auto call = dyn_cast<func::CallOp>(op))
    return decodeCall(call);
  else if (const std::optional<CoreKind> core = sectionCoreOf(op))
    return core == onlyCore ? decodeBlock(op->getRegion(0).front()) : void();
  else if (isa<TrapOp>(op))
    emit(op, Require{.allowed = {1, 1}, .status = Require::Status::Assumed, .message = "the kernel traps"});
  else if (std::optional<Expr> number = decodeArithmetic(op))
    return void(values[op->getResult(0).getAsOpaquePointer()] = {.number = std::move(*number)});
  else if (decodeView(op) || decodeSync(op) || decodePointer(op) || decodeVariable(op) || decodeFifoSetUp(op))
    return;
  else if (op->getNumRegions() > 0)
    emit(op, Opaque{"the regions of " + op->getName().getStringRef().str()});
  for (const Value result : op->getResults())
    values[result.getAsOpaquePointer()] = unknownOf(result);
}

bool Decoder::decodeSync(Operation *op) {
  const auto flag = [&](auto flagOp, const Expr &id) {
    emit(op, Flag{isa<SetFlagOp, SetFlagDynOp>(op), flagOp.getSrcPipe(), flagOp.getDstPipe(), id});
  };
  if (const std::optional<BufferLock> lock = asBufferLock(op)) {
    emit(op, Flag{lock->releases, lock->pipe, lock->pipe, lock->dynamicId ? numberOf(lock->dynamicId) : lock->id,
                  lock->mode == 0 ? Flag::Kind::BufferId : Flag::Kind::BufferIdWithoutWait});
    return true;
  }
  bool isSync = true;
  TypeSwitch<Operation *>(op)
      .Case<SetFlagOp, WaitFlagOp>([&](auto each) { flag(each, each.getEventId()); })
      .Case<SetFlagDynOp, WaitFlagDynOp>([&](auto each) { flag(each, numberOf(each.getEventId())); })
      .Case([&](BarrierOp barrier) {
        const bool isTail =
            llvm::all_of(llvm::make_range(std::next(op->getIterator()), op->getBlock()->end()), [](Operation &later) {
              return isa<func::ReturnOp, CacheInvalidOp, DsbOp, WaitFlagOp, WaitFlagDynOp>(later);
            });
        emit(op, Barrier{barrier.getPipe(), /*isRemovable=*/!isTail});
      })
      .Case([&](FenceOp fence) {
        emit(op, Barrier{Pipe::All});
        if (fence.getScope() != FenceScope::LocalMemory)
          emit(op, WriteBackWait());
      })
      .Case([&](DsbOp) { emit(op, WriteBackWait()); })
      .Case([&](CacheInvalidOp flush) {
        CacheFlush node;
        if (const Value address = flush.getAddr())
          node.rootAndOffset.emplace(known(address).root, numberOf(address));
        emit(op, std::move(node));
      })
      .Default([&](Operation *) { isSync = false; });
  return isSync;
}

void Decoder::decodeInto(Sequence &sequence, const Expr &condition, function_ref<void()> fill) {
  const llvm::SaveAndRestore outer(current, &sequence);
  const llvm::SaveAndRestore outerDepth(depth, depth + 1);
  const llvm::SaveAndRestore wasConditional(isConditional, isConditional || atoms.dependsOnInput(condition));
  fill();
}

void Decoder::makeCells(ValueRange targets, ArrayRef<Known> like) {
  for (const auto [target, model] : llvm::zip_equal(targets, like)) {
    Known cells{.sizes = model.sizes, .strides = model.strides, .layout = model.layout};
    const Type type = target.getType();
    if (type.isIntOrIndex())
      cells.number = Expr::of(newCell(rangeOfWidth(widthOf(type))));
    else if (!isScalar(type))
      for (Expr *field : fieldsOf(cells))
        *field = Expr::of(newExactCell());
    // A pointer may move on without end, so its offset is an integer like any other.
    if (isa<PtrType, TensorViewType, PartitionViewType>(type))
      cells.number = Expr::of(newCell({}));
    values[target.getAsOpaquePointer()] = std::move(cells);
  }
}

Assignments Decoder::assignmentsTo(ValueRange targets, ValueRange sources) {
  Assignments assignments;
  for (const auto [target, source] : llvm::zip_equal(targets, sources)) {
    Known to = known(target);
    Known from = known(source);
    if (isa<TileBufType>(source.getType()))
      from.number = looseAddressOf(source);
    if (to.layout != from.layout || isa<FifoType>(source.getType()))
      emit(Value(source).getParentBlock()->getParentOp(),
           Opaque{"a FIFO, or windows of different pitches, carried by control flow"});
    for (const auto [cell, value] : llvm::zip(fieldsOf(to), fieldsOf(from)))
      if (const std::optional<AtomId> atom = cell->atom())
        assignments.push_back({*atom, *value});
  }
  return assignments;
}

void Decoder::decodeIf(scf::IfOp op) {
  auto branch = std::make_unique<Branch>(Branch{.condition = numberOf(op.getCondition()), .depth = depth + 1});
  for (Region *region : {&op.getThenRegion(), &op.getElseRegion()}) {
    if (region->empty())
      continue;
    const bool isThen = region == &op.getThenRegion();
    decodeInto(isThen ? branch->thenArm : branch->elseArm, branch->condition, [&] {
      decodeBlock(region->front());
      const ValueRange yielded = region->front().getTerminator()->getOperands();
      if (isThen) {
        const SmallVector<Known, 0> like = knownOf(yielded);
        const llvm::SaveAndRestore outer(depth, depth - 1);
        makeCells(op.getResults(), like);
      }
      if (!yielded.empty())
        emit(op, Assign{assignmentsTo(op.getResults(), yielded)});
    });
  }
  emit(op, std::move(branch));
}

void Decoder::decodeFor(scf::ForOp op) {
  const Expr first = numberOf(op.getLowerBound());
  const Expr end = numberOf(op.getUpperBound());
  const Expr step = numberOf(op.getStep());
  const unsigned width = widthOf(op.getInductionVar().getType());
  const Opcode less = op.getUnsignedCmp() ? Opcode::LessUnsigned : Opcode::Less;
  auto loop = std::make_unique<Loop>(Loop{.enters = compute(less, {first, end}, width), .depth = depth + 1});
  const SmallVector<Known, 0> inits = knownOf(op.getInitArgs());
  makeCells(op.getResults(), inits);
  loop->skip = assignmentsTo(op.getResults(), op.getInitArgs());
  {
    const llvm::SaveAndRestore inner(depth, depth + 1);
    makeCells(op.getRegionIterArgs(), inits);
  }
  loop->begin = assignmentsTo(op.getRegionIterArgs(), op.getInitArgs());

  decodeInto(loop->head, end - first, [&] {
    const int64_t stride = op.getUnsignedCmp() ? 0 : step.number().value_or(0);
    const int64_t longest = atoms.rangeOf(end - first).max;
    const int64_t last = stride <= 0 || longest == kInfinite ? kInfinite : std::max<int64_t>(longest - 1, 0) / stride;
    loop->counter =
        last == 0 ? Expr() : Expr::of(atoms.add({.opcode = Opcode::Counter, .range = {0, last}, .depth = depth}));
    Expr variable = first + (loop->counter * stride);
    const bool isCell = stride <= 0 || variable.isAnything();
    if (isCell) {
      variable =
          Expr::of(newCell(op.getUnsignedCmp() ? rangeOfWidth(width) : Range{atoms.rangeOf(first).min, kInfinite}));
      loop->begin.push_back({*variable.atom(), first});
    }
    values[op.getInductionVar().getAsOpaquePointer()] = {.number = variable};
    decodeBlock(*op.getBody());
    loop->next = assignmentsTo(op.getRegionIterArgs(), op.getYieldedValues());
    loop->finish = assignmentsTo(op.getResults(), op.getYieldedValues());
    const Expr following = compute(Opcode::Add, {variable, step});
    loop->continues = compute(less, {following, end}, width);
    if (isCell)
      loop->next.push_back({*variable.atom(), following});
  });
  emit(op, std::move(loop));
}

void Decoder::decodeWhile(scf::WhileOp op) {
  auto loop = std::make_unique<Loop>(Loop{.enters = -1, .depth = depth + 1});
  const SmallVector<Known, 0> inits = knownOf(op.getInits());
  {
    const llvm::SaveAndRestore inner(depth, depth + 1);
    makeCells(op.getBeforeArguments(), inits);
    loop->counter = Expr::of(atoms.add({.opcode = Opcode::Counter, .range = {0, kInfinite}, .depth = depth}));
  }
  loop->begin = assignmentsTo(op.getBeforeArguments(), op.getInits());
  const ValueRange forwarded = op.getConditionOp().getArgs();
  decodeInto(loop->head, Expr::anything(), [&] {
    decodeBlock(*op.getBeforeBody());
    loop->continues = numberOf(op.getConditionOp().getCondition());
    const SmallVector<Known, 0> like = knownOf(forwarded);
    for (const auto [argument, value] : llvm::zip_equal(op.getAfterArguments(), like))
      values[argument.getAsOpaquePointer()] = value;
    {
      const llvm::SaveAndRestore outer(depth, depth - 1);
      makeCells(op.getResults(), like);
    }
    loop->finish = assignmentsTo(op.getResults(), forwarded);
  });
  decodeInto(loop->tail, Expr::anything(), [&] {
    decodeBlock(*op.getAfterBody());
    loop->next = assignmentsTo(op.getBeforeArguments(), op.getYieldOp().getOperands());
  });
  emit(op, std::move(loop));
}

void Decoder::decodeCall(func::CallOp call) {
  auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
  if (onlyCore && declaredCoreOf(callee).value_or(*onlyCore) != onlyCore)
    return;
  if (callee.isExternal() || llvm::is_contained(callStack, callee) || callStack.size() > kDeepestCalls ||
      program.nodeCount > kMostNodes) {
    emit(call, Opaque{callee.isExternal() ? "a call to a function with no body"
                                          : "a call that is recursive or too deep to follow"});
    for (const Value result : call.getResults())
      values[result.getAsOpaquePointer()] = unknownOf(result);
    return;
  }
  ++program.nodeCount;
  for (const auto [parameter, argument] : llvm::zip_equal(callee.getArguments(), knownOf(call.getOperands())))
    values[parameter.getAsOpaquePointer()] = argument;
  callStack.push_back(callee);
  decodeBlock(callee.front());
  callStack.pop_back();
  for (const auto [result, returned] :
       llvm::zip_equal(call.getResults(), knownOf(callee.front().getTerminator()->getOperands())))
    values[result.getAsOpaquePointer()] = returned;
}

} // namespace pw::check
