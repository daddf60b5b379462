#include "dialect/Reader.h"

#include "dialect/CallGraph.h"
#include "dialect/KernelEntry.h"
#include "dialect/LiftBranches.h"
#include "dialect/NestedModules.h"
#include "dialect/OlderSpellings.h"
#include "dialect/Sections.h"
#include "dialect/Values.h"

#include <llvm/ADT/StringSet.h>
#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/ControlFlow/IR/ControlFlow.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>
#include <mlir/Dialect/SCF/IR/SCF.h>
#include <mlir/IR/Verifier.h>

namespace pw {
namespace {

LogicalResult verifyPlace(Operation *op) {
  if (!op->isRegistered())
    return op->emitError(describeUnknownOp(op->getName().getStringRef(), *op->getContext()));
  if (Operation *parent = op->getParentOp(); parent && isa<ModuleOp>(parent) != isa<ModuleOp, func::FuncOp>(op))
    return op->emitOpError(isa<ModuleOp>(parent) ? "must be inside a function" : "cannot be inside a function");
  if (needsLifting(op))
    return success();
  if (op->getNumRegions() > 0 && !isa<ModuleOp, func::FuncOp, scf::ForOp, scf::IfOp, scf::WhileOp>(op) &&
      !sectionCoreOf(op))
    return op->emitOpError("is not supported; control flow is scf.for, scf.if, scf.while and the branches of cf");
  if (isa<UnrealizedConversionCastOp, arith::SelectOp>(op) && !llvm::all_of(op->getResultTypes(), isScalar))
    return op->emitOpError(isa<arith::SelectOp>(op) ? "chooses between scalars, tiles, pointers and views only"
                                                    : "gives scalars only");
  return success();
}

// Passes follow a view back to its tile at each use.
LogicalResult verifyViewDepth(Operation *op, DenseMap<Value, unsigned> &depths) {
  const Value parent = op->getNumResults() == 1 && op->getNumOperands() > 0 ? viewedTileOf(op->getResult(0)) : nullptr;
  if (!parent)
    return success();
  const unsigned depth = depths.lookup(parent) + 1;
  depths[op->getResult(0)] = depth;
  if (depth > kMaxNesting)
    return op->emitOpError() << "makes views of views deeper than the limit of " << kMaxNesting;
  return success();
}

// What the walk before MLIR's verifier leaves for afterwards.
struct Survey {
  SmallVector<func::FuncOp> functions;
  llvm::SetVector<func::FuncOp> branching;
  bool hasCalls = false;
  Operation *memRefOp = nullptr;
};

FailureOr<Survey> survey(ModuleOp module, std::optional<Arch> arch) {
  Survey found;
  DenseMap<Value, unsigned> viewDepths;
  const WalkResult result = module.walk<WalkOrder::PreOrder>([&](Operation *op) -> WalkResult {
    // The verifiers depend on the chip.
    if (arch && isa<ModuleOp>(op))
      op->setAttr(kTargetArchAttr, StringAttr::get(op->getContext(), nameOf(*arch)));
    if (failed(verifyPlace(op)) || failed(verifyViewDepth(op, viewDepths)))
      return failure();
    if (auto function = dyn_cast<func::FuncOp>(op))
      found.functions.push_back(function);
    if (needsLifting(op))
      found.branching.insert(found.functions.back());
    if (!found.memRefOp && isa<memref::MemRefDialect>(op->getDialect()))
      found.memRefOp = op;
    found.hasCalls |= isa<func::CallOp>(op);
    return success();
  });
  return result.wasInterrupted() ? FailureOr<Survey>() : std::move(found);
}

LogicalResult verifyFunctions(ModuleOp module, const Survey &found) {
  const std::optional<CallGraph> calls = found.hasCalls ? std::optional<CallGraph>(module) : std::nullopt;
  for (func::FuncOp function : found.functions) {
    if (llvm::any_of(function.getResultTypes(), llvm::IsaPred<StructType>))
      return function.emitOpError("cannot return a struct, which lives on the stack; take it as a parameter");
    if (calls && isKernelEntry(function) && llvm::is_contained(calls->reachableFrom(function), function))
      return function.emitOpError("is a kernel entry, which only the host starts, but it calls itself");
  }
  return success();
}

// Blocks may stand in any order, so the depth of views is known only once they are in one.
LogicalResult liftAndCheck(func::FuncOp function) {
  DenseMap<Value, unsigned> viewDepths;
  const auto check = [&](Operation *op) { return WalkResult(verifyViewDepth(op, viewDepths)); };
  return failure(failed(liftBranches(function)) || function.walk(check).wasInterrupted());
}

OwningOpRef<ModuleOp> parseAndModernize(const llvm::SourceMgr &source, MLIRContext &context) {
  // A client that uses an older spelling uses it throughout.
  llvm::StringSet<> warnings;
  const ScopedDiagnosticHandler once(&context, [&](Diagnostic &diagnostic) {
    return success(diagnostic.getSeverity() == DiagnosticSeverity::Warning &&
                   !warnings.insert(diagnostic.str()).second);
  });
  OwningOpRef<ModuleOp> module = parseText(source, context);
  if (!module || module->walk([](Operation *op) { return WalkResult(modernize(op)); }).wasInterrupted())
    return nullptr;
  return module;
}

} // namespace

void registerInputDialects(DialectRegistry &registry) {
  // Few files have cf and memref, so the parser loads them when it meets them.
  registry.insert<PtoDialect, arith::ArithDialect, func::FuncDialect, scf::SCFDialect, cf::ControlFlowDialect,
                  memref::MemRefDialect>();
  registry.addExtension(+[](MLIRContext *context, PtoDialect *) { addOlderOps(*context); });
}

OwningOpRef<ModuleOp> readModule(const llvm::SourceMgr &source, MLIRContext &context, std::optional<Arch> arch) {
  DialectRegistry registry;
  registerInputDialects(registry);
  context.appendDialectRegistry(registry);
  loadDialects(context);
  context.getLoadedDialect<PtoDialect>()->source = &source;
  OwningOpRef<ModuleOp> module = parseAndModernize(source, context);
  if (!module || failed(flattenModules(*module)))
    return nullptr;
  const FailureOr<Survey> found = survey(*module, arch);
  if (failed(found) || failed(verify(*module)) || failed(verifyFunctions(*module, *found)))
    return nullptr;
  if (found->memRefOp) {
    found->memRefOp->emitOpError("is not supported; local memory is pto.alloc_tile, and global memory a !pto.ptr");
    return nullptr;
  }
  if (!llvm::all_of(found->branching, [](func::FuncOp function) { return succeeded(liftAndCheck(function)); }))
    return nullptr;
  return module;
}

} // namespace pw
