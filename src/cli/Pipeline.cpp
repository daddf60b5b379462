#include "cli/Pipeline.h"

#include "cli/ForeignFlags.h"
#include "cli/Stage.h"
#include "cli/SyncTrace.h"
#include "plan/Plan.h"
#include "target/BufferIds.h"

namespace pw {

static LogicalResult checkOptionsFit(ModuleOp module, const PipelineOptions &options) {
  if (options.sync.mode == SyncMode::BufferIds && !hasBufferIds(archOf(module)))
    return module.emitError("--enable-bufid_sync needs --pto-arch=a5");
  const auto checkBackend = [](ModuleOp each) {
    auto backend = each->getAttrOfType<StringAttr>("pto.backend");
    if (!backend || backend.getValue().equals_insensitive("emitc"))
      return each.getOps<ModuleOp>().empty() ? WalkResult::skip() : WalkResult::advance();
    return WalkResult(each.emitError() << "this module has pto.backend = " << backend << ", but " << kNoVpto);
  };
  return failure(!options.overridesBackend && module.walk<WalkOrder::PreOrder>(checkBackend).wasInterrupted());
}

LogicalResult runPipeline(ModuleOp module, const PipelineOptions &options,
                          function_ref<LogicalResult(ModuleOp)> judgeAddresses) {
  if (failed(checkOptionsFit(module, options)))
    return failure();
  const Arch arch = archOf(module);
  const PlanOptions plan{.addressesGiven = options.level == 3 || (options.infersLevel && givesAddresses(module)),
                         .reuse = options.reuse,
                         .largestFirst = options.largestFirst,
                         .syncFollows = options.sync.mode != SyncMode::AsWritten};
  const auto legalizeStage = [&] { return legalize(module, arch, options.legalize); };
  const auto scratchStage = [&] {
    if (failed(checkLevelRules(module, plan)) || failed(addScratch(module, plan)))
      return failure();
    splitFusedInstructions(module, arch);
    return success();
  };
  const auto planStage = [&] { return failure(failed(planMemory(module, plan)) || failed(judgeAddresses(module))); };
  const auto syncStage = [&] {
    insertSync(module, arch, options.sync);
    if (options.syncTraceDetail > 0)
      printSyncTrace(module, options.syncTraceDetail, llvm::errs());
    return success();
  };
  return runStages(module, {{Stage::Legalize, legalizeStage},
                            {Stage::AddScratch, scratchStage},
                            {Stage::PlanMemory, planStage},
                            {Stage::InsertSync, syncStage}});
}

} // namespace pw
