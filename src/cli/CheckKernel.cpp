#include "cli/CheckKernel.h"

#include "check/Check.h"
#include "dialect/SyncOps.h"

namespace pw {

void addCheckerFindings(const Kernel &kernel, const PipelineOptions &options, std::vector<Finding> &findings) {
  if (hasErrors(findings))
    return;
  // The author can do nothing about the compiler's own sync.
  const auto hasAuthorsSync = [&](func::FuncOp function) {
    return options.sync.mode == SyncMode::AsWritten ||
           llvm::none_of(function.getOps<BarrierOp>(), [](BarrierOp each) { return each->hasAttr(kTailBarrierAttr); });
  };
  llvm::append_range(findings, checkSync(*kernel.module, {options.sync.trustLongVectorOps, hasAuthorsSync}));
}

} // namespace pw
