#include "emit/FunctionPrinter.h"

#include "dialect/MergeCounts.h"
#include "dialect/ScalarOps.h"
#include "dialect/SourceNames.h"
#include "dialect/SyncOps.h"
#include "dialect/Values.h"
#include "emit/Arith.h"
#include "emit/EmitCpp.h"

#include "dialect/Sections.h"
#include <llvm/ADT/StringExtras.h>

namespace pw::emit {

std::string FunctionPrinter::newVariable(Value value, StringRef type) {
  std::string variable = body.newVariable(sourceNameOf(value));
  variables[value] = {.name = variable, .type = type};
  return variable;
}

std::string FunctionPrinter::declare(Value value, StringRef type, StringRef initializer) {
  std::string variable = newVariable(value, type);
  body.serve(variable, cat(type, " ", variable, initializer.empty() ? "" : " = ", initializer, ";"));
  return variable;
}

std::string FunctionPrinter::temporary(StringRef type, StringRef initializer) {
  std::string variable = body.newVariable();
  body.serve(variable, cat(type, " ", variable, " = ", initializer, ";"));
  return variable;
}

SmallVector<std::string> FunctionPrinter::names(ValueRange values) const {
  return llvm::map_to_vector(values, [&](Value value) { return name(value); });
}

Number FunctionPrinter::number(Value value) const {
  const std::optional<int64_t> constant = constantOf(value);
  return constant ? Number(*constant) : Number(name(value));
}

void FunctionPrinter::describeByObject(Value value, GlobalLayout layout) {
  if (auto tile = dyn_cast<TileBufType>(value.getType()))
    tiles[value] = {.storage = tile, .address = std::nullopt};
  else if (isView(value.getType()))
    views[value] = viewOfObject(value, layout);
}

FunctionPrinter::Variable FunctionPrinter::portable(Value value) {
  if (!isView(value.getType()))
    return variables.lookup(value);
  const View view = views.at(value);
  const TensorForm form = TensorForm::forAnyStrides(value.getType(), view.layout);
  const StringRef type = file.types.of(form);
  if (type == variables.at(value).type)
    return variables.at(value);
  return {.name = temporary(type, construct(view, form, type)), .type = type};
}

FailureOr<std::string> FunctionPrinter::passAcrossCall(Value value, Operation *user) {
  const Variable passed = portable(value);
  if (passed.type != file.types.of(value.getType()))
    return user->emitOpError(isView(value.getType())
                                 ? "can pass between functions only a view with the nd layout"
                                 : "cannot pass a window between functions, since its type does not hold its pitch");
  return passed.name;
}

LogicalResult FunctionPrinter::printCall(func::CallOp call) {
  SmallVector<std::string> arguments;
  for (const Value operand : call.getOperands()) {
    FailureOr<std::string> argument = passAcrossCall(operand, call);
    if (failed(argument))
      return failure();
    arguments.push_back(std::move(*argument));
  }
  callees.insert(call.getCallee());
  std::string result;
  for (const Value value : call.getResults()) {
    const StringRef type = file.types.of(value.getType());
    const std::string variable = newVariable(value, type);
    describeByObject(value, GlobalLayout::Nd);
    if (!value.use_empty())
      result = cat(type, " ", variable, " = ");
  }
  body.effect(cat(result, call.getCallee(), "(", llvm::join(arguments, ", "), ");"));
  return success();
}

LogicalResult FunctionPrinter::printArith(Operation *op) {
  if (op->getNumResults() != 1)
    return op->emitOpError("has no form in C++");
  const Value result = op->getResult(0);
  if (auto constant = dyn_cast<arith::ConstantOp>(op); constant && isMergeCounts(result.getType())) {
    if (auto counts = dyn_cast<DenseIntElementsAttr>(constant.getValue())) {
      const auto digits =
          llvm::map_to_vector(counts, [](const APInt &count) { return llvm::utostr(count.getZExtValue()); });
      declare(result, file.types.of(result.getType()), cat("{", llvm::join(digits, ", "), "}"));
      return success();
    }
  }
  const StringRef type = isScalar(result.getType()) ? file.types.of(result.getType()) : "";
  if (type.empty())
    return op->emitOpError() << "gives a " << result.getType() << ", which has no form in C++";
  if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
    const std::string variable = newVariable(result, type);
    body.serve(variable,
               cat("const ", type, " ", variable, " = ", literalOf(constant.getValue(), type, file.support), ";"));
    return success();
  }
  if (isa<arith::IndexCastOp, arith::IndexCastUIOp>(op) && variables.at(op->getOperand(0)).type == type) {
    variables.insert({result, variables.lookup(op->getOperand(0))});
    return success();
  }
  const std::optional<std::string> expression = expressionOf(op, names(op->getOperands()), type, file.support);
  if (!expression)
    return op->emitOpError("has no form in C++");
  declare(result, type, *expression);
  return success();
}

FunctionPrinter::Outcome FunctionPrinter::printScalarOp(Operation *op) {
  const auto query = [&](StringRef call) {
    declare(op->getResult(0), "int64_t", call);
    return success();
  };
  return TypeSwitch<Operation *, Outcome>(op)
      .Case([&](GetBlockIdxOp) { return query("get_block_idx()"); })
      .Case([&](GetBlockNumOp) { return query("get_block_num()"); })
      .Case([&](GetSubBlockIdxOp) { return query("get_subblockid()"); })
      .Case([&](GetSubBlockNumOp) { return query("get_subblockdim()"); })
      .Case([&](func::CallOp call) { return printCall(call); })
      .Default(Outcome());
}

void FunctionPrinter::moveTo(Operation *op) {
  if (file.keepsLines && placeOf(op->getLoc()))
    body.precedeWith(file.types.keep(lineDirectiveOf(op->getLoc())));
}

LogicalResult FunctionPrinter::printOp(Operation *op) {
  moveTo(op);
  if (auto instr = dyn_cast<InstrOp>(op))
    return printInstruction(instr);
  for (const auto printFamily :
       {&FunctionPrinter::printTileOp, &FunctionPrinter::printSyncOp, &FunctionPrinter::printGlobalOp,
        &FunctionPrinter::printControlFlow, &FunctionPrinter::printScalarOp, &FunctionPrinter::printVariableOp,
        &FunctionPrinter::printFifoOp})
    if (const Outcome outcome = (this->*printFamily)(op))
      return *outcome;
  if (isa_and_present<arith::ArithDialect>(op->getDialect()) || isa<UnrealizedConversionCastOp>(op))
    return printArith(op);
  return op->emitOpError("has no form in C++");
}

LogicalResult FunctionPrinter::printOps(llvm::iterator_range<Block::iterator> ops) {
  return success(llvm::all_of(ops, [&](Operation &op) { return succeeded(printOp(&op)); }));
}

bool FunctionPrinter::usesBothKindsOfCore() const {
  const auto coreOfTile = [](const auto &entry) { return ownerOf(entry.second.storage.getMemory()); };
  return !llvm::all_equal(llvm::map_to_vector(tiles, coreOfTile));
}

static StringRef guardOf(CoreKind core) { return core == CoreKind::Cube ? "__DAV_CUBE__" : "__DAV_VEC__"; }

// The mask holds whatever the last kernel left.
void FunctionPrinter::openCoreGuard(CoreKind core, bool resetsMask) {
  body.effect(cat("#if defined(", guardOf(core), ")"));
  if (core == CoreKind::Vector && resetsMask) {
    body.effect("set_mask_norm();");
    body.effect("set_vector_mask(-1, -1);");
  }
}

void FunctionPrinter::closeCoreGuard(CoreKind core) { body.effect(cat("#endif // ", guardOf(core))); }

LogicalResult FunctionPrinter::print(func::FuncOp function, llvm::raw_ostream &out) {
  Block &block = function.front();
  auto exit = dyn_cast<func::ReturnOp>(block.back());
  if (!exit || !function.getBody().hasOneBlock())
    return function.emitOpError("must be one block that ends in a return; use scf for control flow");
  for (const Value parameter : block.getArguments())
    variables[parameter] = {.name = body.newVariable(), .type = file.types.of(parameter.getType())};
  const FailureOr<std::string> signature = signatureOf(function, file.types, names(block.getArguments()));
  if (failed(signature))
    return failure();
  moveTo(function);
  body.open(*signature);
  for (const Value parameter : block.getArguments())
    describeByObject(parameter, GlobalLayout::Nd);

  // The file is built once for each kind of core. Both builds get the signature and the tail barrier.
  const std::optional<CoreKind> core = declaredCoreOf(function);
  if (core)
    openCoreGuard(*core, /*resetsMask=*/true);
  const bool hasResult = exit.getNumOperands() > 0;
  Operation *last = exit->getPrevNode();
  Operation *tail = !hasResult && isa_and_present<BarrierOp>(last) && last->hasAttr(kTailBarrierAttr) ? last : exit;
  if (failed(printOps({block.begin(), tail->getIterator()})))
    return failure();
  if (hasResult) {
    const FailureOr<std::string> result = passAcrossCall(exit.getOperand(0), exit);
    if (failed(result))
      return failure();
    body.effect(cat("return ", *result, ";"));
  }
  if (core && hasResult) {
    body.effect("#else");
    body.effect("return {};");
  }
  if (core)
    closeCoreGuard(*core);
  if (failed(printOps({tail->getIterator(), exit->getIterator()})))
    return failure();
  if (!hasResult)
    body.effect("return;");
  body.close();

  if (!core && usesBothKindsOfCore() && sectionedCoresOf(function).empty())
    function.emitWarning("this function has cube and vector tiles but no pto.kernel_kind, so its C++ is not divided "
                         "between the cores; write one function or one section for each kind of core");
  out << '\n';
  body.print(out, callees);
  return success();
}

} // namespace pw::emit
