#include "cli/pipewright/Launchable.h"

#include "dialect/CoreParameters.h"
#include "dialect/KernelEntry.h"
#include "emit/CppTypes.h"
#include "emit/EmitCpp.h"
#include "emit/FunctionName.h"
#include "interp/Entry.h"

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

bool hostCanLaunch(func::FuncOp function) {
  return emit::faultOfFunctionName(function.getName()).empty() && function.getNumResults() == 0 &&
         llvm::all_of(function.getArgumentTypes(),
                      [](Type type) { return isa<PtrType>(type) || type.isIntOrIndexOrFloat(); });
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

void printLauncher(StringRef name, const interp::Entry &entry, llvm::raw_ostream &out) {
  emit::CppTypes types;
  std::map<unsigned, std::string> parameters;
  std::string calls;
  for (auto [function, guard] : {std::pair{entry.cube, "__DAV_CUBE__"}, {entry.vector, "__DAV_VEC__"}}) {
    if (!function)
      continue;
    SmallVector<std::string> arguments;
    for (const BlockArgument parameter : function.getArguments()) {
      const StringRef type = types.of(parameter.getType());
      const std::string passed = "arg" + std::to_string(parameter.getArgNumber());
      const StringRef query = coreQueryOf(parameter);
      if (query.empty())
        parameters.try_emplace(parameter.getArgNumber(), (type + " " + passed).str());
      arguments.push_back(llvm::formatv("({0}){1}", type, query.empty() ? passed : query));
    }
    calls += llvm::formatv("#if defined({0})\n{1}  {2}({3});\n#endif\n", guard, lineDirectiveOf(function.getLoc()),
                           function.getName(), llvm::join(arguments, ", "));
  }
  const std::string line = lineDirectiveOf(entry.functions().front().getLoc());
  const StringRef cores = !entry.cube ? "__vector__" : !entry.vector ? "__cube__" : "__mix__(1, 2)";
  out << line << "extern \"C\" __global__ " << cores << " AICORE void " << name << '('
      << llvm::join(llvm::make_second_range(parameters), ", ") << ") {\n"
      << calls << line << "}\n";
}

} // namespace

LogicalResult printLaunchable(ModuleOp module, llvm::raw_ostream &out) {
  std::string launchers;
  llvm::raw_string_ostream stream(launchers);
  for (const interp::Entry &entry : interp::findEntries(module)) {
    if (!llvm::all_of(entry.functions(), hostCanLaunch))
      continue;
    const std::string name = entry.name().str();
    for (const func::FuncOp function : entry.functions())
      if (failed(makeInner(function, module)))
        return failure();
    printLauncher(name, entry, stream);
  }
  if (failed(emitCpp(module, archOf(module), out, /*tracesAddPtr=*/false, /*keepsLines=*/true)))
    return failure();
  out << launchers;
  return success();
}

} // namespace pw
