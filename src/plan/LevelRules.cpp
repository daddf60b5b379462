#include "dialect/FifoOps.h"
#include "dialect/TileOps.h"
#include "plan/Allocations.h"
#include "plan/Plan.h"

namespace pw {
namespace {

LogicalResult checkAllocation(Allocation allocation, bool addressesGiven) {
  if (addressesGiven && !allocation.address())
    return allocation.op->emitOpError("requires 'addr' at --pto-level=level3, where the planner does not run");
  if (!addressesGiven && allocation.address())
    return allocation.op->emitOpError("takes 'addr' only at --pto-level=level3; at other levels the planner places it");
  return success();
}

LogicalResult checkReservation(ReserveBufferOp reserved, bool addressesGiven) {
  if (addressesGiven && reserved.getAutoAlloc())
    return reserved.emitOpError("requires 'auto = false' and a 'base' at --pto-level=level3, where the planner does "
                                "not run");
  if (!addressesGiven && reserved.getBase())
    return reserved.emitOpError("takes a 'base' only at --pto-level=level3; at other levels write 'auto = true' alone");
  return success();
}

} // namespace

bool givesAddresses(ModuleOp module) {
  const auto visit = [](Operation *op) {
    const std::optional<Allocation> allocation = asAllocation(op);
    auto reserved = dyn_cast<ReserveBufferOp>(op);
    const bool isPlaced =
        (allocation && allocation->address()) || (reserved && reserved.getBase()) || isa<AssignOp>(op);
    return isPlaced ? WalkResult::interrupt() : WalkResult::advance();
  };
  return module.walk(visit).wasInterrupted();
}

LogicalResult checkLevelRules(ModuleOp module, const PlanOptions &options) {
  // A wrong level fails every allocation, so the first error is enough.
  const WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    if (const std::optional<Allocation> allocation = asAllocation(op))
      return checkAllocation(*allocation, options.addressesGiven);
    if (auto reserved = dyn_cast<ReserveBufferOp>(op))
      return checkReservation(reserved, options.addressesGiven);
    if (isa<AssignOp>(op) && !options.addressesGiven)
      return op->emitOpError("needs --pto-level=level3; at other levels the planner places tiles");
    return success();
  });
  return failure(result.wasInterrupted());
}

} // namespace pw
