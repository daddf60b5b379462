#include "emit/EmitCpp.h"

#include "dialect/KernelEntry.h"
#include "dialect/SourceNames.h"
#include "emit/FunctionName.h"
#include "emit/FunctionPrinter.h"

#include <queue>

namespace pw {
namespace emit {

static StringRef linkageOf(func::FuncOp function) {
  if (isKernelEntry(function))
    return "extern \"C\" __global__ ";
  if (function.isDeclaration())
    return "extern \"C\" ";
  if (function.isPrivate())
    return "static ";
  auto visibility = function->getAttrOfType<StringAttr>("pto.visibility");
  return visibility && visibility == "external" ? "extern \"C\" " : "";
}

FailureOr<std::string> signatureOf(func::FuncOp function, CppTypes &types, ArrayRef<std::string> parameters) {
  if (function.getNumResults() > 1)
    return function.emitOpError("can have at most one result");
  if (isKernelEntry(function) && (function.isDeclaration() || function.getNumResults() > 0))
    return function.emitOpError("is a kernel entry, so it needs a body and can have no result");
  for (const Type type : llvm::concat<const Type>(function.getArgumentTypes(), function.getResultTypes()))
    if (types.of(type).empty())
      return function.emitOpError() << "cannot take or return a " << type << " in C++";

  std::string text = cat(linkageOf(function), "AICORE ",
                         function.getNumResults() == 0 ? "void" : types.of(function.getResultTypes().front()), " ",
                         function.getName(), "(");
  for (const auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    text += cat(index == 0 ? "" : ", ", types.of(type), parameters.empty() ? "" : " " + parameters[index]);
  return text + ")";
}

static LogicalResult printPrototype(func::FuncOp function, File &file, llvm::raw_ostream &out) {
  const FailureOr<std::string> signature = signatureOf(function, file.types);
  if (failed(signature))
    return failure();
  out << '\n' << *signature << ";\n";
  return success();
}

// Functions keep their order, except that each waits for its callees. Those that recursion holds up get prototypes.
static LogicalResult printFunctions(ModuleOp module, File &file, llvm::raw_ostream &out) {
  SmallVector<func::FuncOp> functions(module.getOps<func::FuncOp>());
  for (func::FuncOp function : functions)
    if (const StringRef fault = faultOfFunctionName(function.getName()); !fault.empty())
      return function.emitError() << "the function name " << function.getNameAttr() << " " << fault;

  llvm::StringMap<SmallVector<size_t>> callers;
  SmallVector<size_t> awaitedCalls(functions.size());
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;
  for (auto [index, function] : llvm::enumerate(functions)) {
    function.walk([&](func::CallOp call) {
      callers[call.getCallee()].push_back(index);
      ++awaitedCalls[index];
    });
    if (awaitedCalls[index] == 0)
      ready.push(index);
  }
  while (!ready.empty()) {
    func::FuncOp function = functions[ready.top()];
    ready.pop();
    if (failed(function.isDeclaration() ? printPrototype(function, file, out)
                                        : FunctionPrinter(file).print(function, out)))
      return failure();
    for (const size_t caller : callers[function.getName()])
      if (--awaitedCalls[caller] == 0)
        ready.push(caller);
  }
  for (const auto [function, awaited] : llvm::zip_equal(functions, awaitedCalls))
    if (awaited > 0 && failed(printPrototype(function, file, out)))
      return failure();
  for (const auto [function, awaited] : llvm::zip_equal(functions, awaitedCalls))
    if (awaited > 0 && failed(FunctionPrinter(file).print(function, out)))
      return failure();
  return success();
}

} // namespace emit

std::string lineDirectiveOf(Location location) {
  const FileLineColLoc place = placeOf(location);
  if (!place)
    return "";
  std::string text = emit::cat("#line ", place.getLine(), " \"");
  llvm::raw_string_ostream(text).write_escaped(place.getFilename());
  return text + "\"\n";
}

LogicalResult emitCpp(ModuleOp module, Arch arch, llvm::raw_ostream &out, bool tracesAddPtr, bool keepsLines) {
  emit::File file{.arch = arch, .tracesAddPtr = tracesAddPtr, .keepsLines = keepsLines, .types = {}, .support = {}};
  std::string functions;
  llvm::raw_string_ostream stream(functions);
  if (failed(emit::printFunctions(module, file, stream)))
    return failure();
  file.support.print(out);
  out << file.types.structDefinitions() << functions;
  return success();
}

} // namespace pw
