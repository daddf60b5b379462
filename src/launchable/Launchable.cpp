#include "launchable/Launchable.h"

#include "dialect/CoreParameters.h"
#include "dialect/KernelEntry.h"
#include "emit/CppTypes.h"
#include "emit/EmitCpp.h"
#include "emit/FunctionName.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <map>

namespace pw {
namespace {

// Empty for a parameter that the host passes.
StringRef coreQueryOf(BlockArgument parameter) {
  return llvm::StringSwitch<StringRef>(parameter.getType().isIntOrIndex() ? sourceNameOf(parameter) : "")
      .Case(kBlockIndexParameter, "get_block_idx()")
      .Case(kBlockCountParameter, "get_block_num()")
      .Case(kSubBlockIndexParameter, "get_subblockid()")
      .Default("");
}

// The launched function takes the name.
LogicalResult makeInner(func::FuncOp function, ModuleOp module) {
  std::string name = function.getName().str() + "_body";
  while (module.lookupSymbol(name))
    name += '_';
  const StringAttr renamed = StringAttr::get(module.getContext(), name);
  if (failed(SymbolTable::replaceAllSymbolUses(function, renamed, module)))
    return failure();
  function.setSymNameAttr(renamed);
  function.setPrivate();
  for (const StringRef mark : kKernelEntryMarks)
    function->removeAttr(mark);
  return success();
}

LogicalResult makeInner(const interp::Entry &entry, ModuleOp module) {
  return success(
      llvm::all_of(entry.functions(), [&](func::FuncOp function) { return succeeded(makeInner(function, module)); }));
}

std::string passedNameOf(BlockArgument parameter) { return "arg" + std::to_string(parameter.getArgNumber()); }

std::string signatureOf(const interp::Entry &entry, StringRef name, StringRef qualifier) {
  emit::CppTypes types;
  const auto parameters = llvm::map_to_vector(hostParametersOf(entry), [&](BlockArgument parameter) {
    return types.of(parameter.getType()).str() + " " + passedNameOf(parameter);
  });
  return llvm::formatv(R"(extern "C" __global__ {0}AICORE void {1}({2}))", qualifier, name,
                       llvm::join(parameters, ", "));
}

void printLauncher(StringRef signature, const interp::Entry &entry, bool keepsLines, llvm::raw_ostream &out) {
  emit::CppTypes types;
  const auto lineOf = [&](func::FuncOp function) { return keepsLines ? lineDirectiveOf(function.getLoc()) : ""; };
  out << lineOf(entry.functions().front()) << signature << " {\n";
  for (auto [function, guard] : {std::pair{entry.cube, "__DAV_CUBE__"}, {entry.vector, "__DAV_VEC__"}}) {
    if (!function)
      continue;
    SmallVector<std::string> arguments;
    for (const BlockArgument parameter : function.getArguments()) {
      const StringRef query = coreQueryOf(parameter);
      arguments.push_back(llvm::formatv("({0}){1}", types.of(parameter.getType()),
                                        query.empty() ? passedNameOf(parameter) : query.str()));
    }
    out << llvm::formatv("#if defined({0})\n{1}  {2}({3});\n#endif\n", guard, lineOf(function), function.getName(),
                         llvm::join(arguments, ", "));
  }
  out << lineOf(entry.functions().front()) << "}\n";
}

} // namespace

bool hostCanLaunch(const interp::Entry &entry) {
  return llvm::all_of(entry.functions(), [](func::FuncOp function) {
    return emit::faultOfFunctionName(function.getName()).empty() && function.getNumResults() == 0 &&
           llvm::all_of(function.getArgumentTypes(),
                        [](Type type) { return isa<PtrType>(type) || type.isIntOrIndexOrFloat(); });
  });
}

SmallVector<BlockArgument> hostParametersOf(const interp::Entry &entry) {
  std::map<unsigned, BlockArgument> byPosition;
  for (func::FuncOp function : entry.functions())
    for (const BlockArgument parameter : function.getArguments())
      if (coreQueryOf(parameter).empty())
        byPosition.try_emplace(parameter.getArgNumber(), parameter);
  return llvm::to_vector(llvm::make_second_range(byPosition));
}

std::string launchedSignatureOf(const interp::Entry &entry, StringRef name) { return signatureOf(entry, name, ""); }

LogicalResult printLaunchable(ModuleOp module, const interp::Entry &entry, StringRef name, llvm::raw_ostream &out) {
  if (failed(makeInner(entry, module)) || failed(emitCpp(module, archOf(module), out)))
    return failure();
  out << '\n';
  printLauncher(launchedSignatureOf(entry, name), entry, /*keepsLines=*/false, out);
  return success();
}

LogicalResult printLaunchable(ModuleOp module, llvm::raw_ostream &out) {
  std::string launchers;
  llvm::raw_string_ostream stream(launchers);
  for (const interp::Entry &entry : interp::findEntries(module)) {
    if (!hostCanLaunch(entry))
      continue;
    const StringRef cores = !entry.cube ? "__vector__ " : !entry.vector ? "__cube__ " : "__mix__(1, 2) ";
    const std::string signature = signatureOf(entry, entry.name(), cores);
    if (failed(makeInner(entry, module)))
      return failure();
    printLauncher(signature, entry, /*keepsLines=*/true, stream);
  }
  if (failed(emitCpp(module, archOf(module), out, /*tracesAddPtr=*/false, /*keepsLines=*/true)))
    return failure();
  out << launchers;
  return success();
}

} // namespace pw
