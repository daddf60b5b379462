#include "cli/PrintIr.h"

#include "dialect/CoreParameters.h"
#include "dialect/SourceNames.h"

namespace pw {

// The parameters that follow the core are known by their names, so those must survive.
void printIr(ModuleOp module, llvm::raw_ostream &out) {
  OpPrintingFlags printing;
  module.walk<WalkOrder::PreOrder>([&](func::FuncOp function) {
    for (BlockArgument parameter : function.getArguments()) {
      const std::string name = sourceNameOf(parameter);
      if (!llvm::is_contained({kBlockIndexParameter, kBlockCountParameter, kSubBlockIndexParameter}, name))
        continue;
      parameter.setLoc(NameLoc::get(StringAttr::get(module.getContext(), name.substr(1)), parameter.getLoc()));
      printing.printNameLocAsPrefix();
    }
    return WalkResult::skip();
  });
  module.print(out, printing);
}

} // namespace pw
