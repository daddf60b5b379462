// The passes between the IR as it was read and the final IR.
#pragma once

#include "dialect/Dialect.h"
#include "legalize/Legalize.h"
#include "plan/AddressChecks.h"
#include "sync/InsertSync.h"

namespace pw {

struct PipelineOptions {
  // Empty to take it from the file.
  std::optional<Arch> arch;
  // At level 3 the input gives the addresses; below it the planner does.
  int level = 2;
  // An input that has addresses is level 3, whatever `level` says.
  bool infersLevel = false;
  LegalizeOptions legalize;
  SyncOptions sync;
  // As in PlanOptions.
  bool reuse = true;
  bool largestFirst = false;
  // A flag has chosen the C++ back end, whatever the module asks for.
  bool overridesBackend = false;
  // As in printSyncTrace; 0 for none.
  unsigned syncTraceDetail = 0;
  // As in emitCpp.
  bool tracesAddPtr = false;
};

// `judgeAddresses` runs once every tile has its address, before sync.
LogicalResult runPipeline(ModuleOp module, const PipelineOptions &options,
                          function_ref<LogicalResult(ModuleOp)> judgeAddresses = checkAddresses);

} // namespace pw
