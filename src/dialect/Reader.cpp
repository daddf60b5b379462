#include "dialect/Reader.h"

#include "dialect/CallGraph.h"
#include "dialect/KernelEntry.h"
#include "dialect/LiftBranches.h"
#include "dialect/NestedModules.h"
#include "dialect/OlderSpellings.h"
#include "dialect/Sections.h"
#include "dialect/SourceNames.h"
#include "dialect/Values.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Regex.h>
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/AsmParser/AsmParserState.h>
#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/ControlFlow/IR/ControlFlow.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>
#include <mlir/Dialect/SCF/IR/SCF.h>
#include <mlir/IR/Verifier.h>
#include <mlir/Parser/Parser.h>

namespace pw {
namespace {

std::string describeUnknownOp(StringRef name, MLIRContext &context) {
  if (name == "pto.fusion_region" || name == "pto.yield")
    return ("'" + name + "' is not supported: fusion regions are ptoas's own; compile the kernel as it was before")
        .str();
  if (name == "pto.section.simt")
    return "'pto.section.simt' is not supported: SIMT code needs the vpto back end";
  const StringRef start = name.take_front(64);
  const auto distance = [&](RegisteredOperationName known) { return start.edit_distance(known.getStringRef()); };
  const RegisteredOperationName nearest = std::ranges::min(context.getRegisteredOperations(), {}, distance);
  return ("unknown op '" + name + "'; the nearest known one is '" + nearest.getStringRef() + "'").str();
}

class Reader {
public:
  Reader(const llvm::SourceMgr &source, MLIRContext &context)
      : source(source), context(context), buffer(*source.getMemoryBuffer(source.getMainFileID())) {}

  bool isSafeToParse() { return succeeded(checkIsText()) && succeeded(checkWhatMlirCannotTake()); }

  OwningOpRef<ModuleOp> parse() {
    if (!isSafeToParse())
      return nullptr;
    const ScopedDiagnosticHandler suggestions(&context, [this](Diagnostic &diagnostic) {
      suggestOpName(diagnostic);
      return failure();
    });
    // Keeping the parser's state costs time, and only a `loc(...)` hides an op's place.
    AsmParserState state;
    const bool hasLocations = buffer.getBuffer().contains("loc(");
    Block block;
    if (failed(parseAsmSourceFile(source, &block, ParserConfig(&context, /*verifyAfterParse=*/false),
                                  hasLocations ? &state : nullptr)))
      return nullptr;
    restorePlaces(state);
    if (llvm::hasSingleElement(block) && isa<ModuleOp>(block.front())) {
      auto module = cast<ModuleOp>(block.front());
      module->remove();
      return module;
    }
    OwningOpRef<ModuleOp> module = ModuleOp::create(placeAt(buffer.getBufferStart()));
    module->getBody()->getOperations().splice(module->begin(), block.getOperations());
    return module;
  }

private:
  FileLineColLoc placeAt(const char *character) {
    const auto [line, column] = source.getLineAndColumn(SMLoc::getFromPointer(character));
    return FileLineColLoc::get(&context, buffer.getBufferIdentifier(), line, column);
  }

  LogicalResult checkIsText() {
    const StringRef text = buffer.getBuffer();
    // Column 0 keeps the line, which is not text, out of the message.
    const auto refuse = [&] { return emitError(FileLineColLoc::get(&context, buffer.getBufferIdentifier(), 1, 0)); };
    if (text.size() > kMaxSourceBytes)
      return refuse() << "the file is larger than the limit of " << (kMaxSourceBytes >> 20) << " MiB";
    if (text.starts_with(StringRef("PTOBC\0", 6)))
      return refuse() << "this is PTO bytecode (.ptobc), which is not supported; decode it to text with `ptobc decode`";
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
      return refuse() << "the file is UTF-16; save it as UTF-8";
    if (text.contains('\0'))
      return refuse() << "this is a binary file, not PTO text";
    return success();
  }

  // MLIR's parser crashes on `array<index: ...>`, also through an alias.
  bool opensUnsizedArray(const char *bracket) const {
    StringRef before = StringRef(buffer.getBufferStart(), bracket - buffer.getBufferStart()).rtrim();
    if (!before.consume_back("array") || before.ends_with("_"))
      return false;
    const StringRef after = StringRef(bracket + 1, buffer.getBufferEnd() - bracket - 1).ltrim();
    return after.empty() || !llvm::isAlpha(after.front()) || after.starts_with("index");
  }

  LogicalResult checkWhatMlirCannotTake() {
    unsigned depth = 0;
    // The buffer ends with a null, so looking one ahead is safe.
    for (const char *at = buffer.getBufferStart(); *at != '\0'; ++at) {
      switch (*at) {
      case '<':
        if (opensUnsizedArray(at))
          return emitError(placeAt(at)) << "an array attribute takes a type of fixed width, such as i64";
        [[fallthrough]];
      case '{':
      case '(':
      case '[':
        if (++depth > kMaxNesting)
          return emitError(placeAt(at)) << "brackets are nested deeper than the limit of " << kMaxNesting;
        break;
      case '}':
      case ')':
      case ']':
      case '>':
        depth -= depth > 0 ? 1 : 0;
        break;
      case '#':
        // MLIR's parser makes room for as many results as a use such as `%x#3` supposes.
        if (std::strspn(at + 1, "0123456789") > 4)
          return emitError(placeAt(at)) << "this result number is past the limit of 9999";
        break;
      case '-':
        at += at[1] == '>' ? 1 : 0;
        break;
      case '/':
        at += at[1] == '/' ? std::strcspn(at, "\r\n") - 1 : 0;
        break;
      case '"':
        while (at[1] != '\0' && at[1] != '"')
          at += at[1] == '\\' && at[2] != '\0' ? 2 : 1;
        at += at[1] == '"' ? 1 : 0;
        break;
      default:
        break;
      }
    }
    return success();
  }

  void suggestOpName(Diagnostic &diagnostic) {
    const std::string message = diagnostic.str();
    SmallVector<StringRef> match;
    if (!llvm::Regex("^custom op '([^']*)' is unknown").match(message, &match) &&
        !llvm::Regex("^unregistered operation '([^']*)' found").match(message, &match))
      return;
    Diagnostic reworded(diagnostic.getLocation(), diagnostic.getSeverity());
    reworded << describeUnknownOp(match[1], context);
    diagnostic = std::move(reworded);
  }

  Location withPlace(Location location, SMLoc start) {
    const FileLineColLoc place = placeAt(start.getPointer());
    return location == place || isa<UnknownLoc>(location) ? Location(place) : withClientLocation(place, location);
  }

  void restorePlaces(const AsmParserState &state) {
    for (const AsmParserState::OperationDefinition &definition : state.getOpDefs())
      definition.op->setLoc(withPlace(definition.op->getLoc(), definition.loc.Start));
    for (const AsmParserState::BlockDefinition &definition : state.getBlockDefs())
      for (auto [argument, name] : llvm::zip(definition.block->getArguments(), definition.arguments))
        if (name.loc.isValid())
          argument.setLoc(withPlace(argument.getLoc(), name.loc.Start));
  }

  const llvm::SourceMgr &source;
  MLIRContext &context;
  const llvm::MemoryBuffer &buffer;
};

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
  OwningOpRef<ModuleOp> module = Reader(source, context).parse();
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

bool isSafeToParse(const llvm::SourceMgr &source, MLIRContext &context) {
  return Reader(source, context).isSafeToParse();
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
