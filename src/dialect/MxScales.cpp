#include "dialect/MxScales.h"

#include <mlir/Interfaces/LoopLikeInterface.h>

namespace pw {

// Whether `op` gives `scales` a new address.
static bool bindsScales(Operation *op, Value scales) {
  auto instr = dyn_cast<InstrOp>(op);
  return instr && instr.is(kBindScales) && instr.operand("dst") == scales;
}

bool isBoundToFactor(Value scales) {
  auto tile = dyn_cast<TileBufType>(scales.getType());
  return tile && (holdsMxScales(tile.getMemory()) || tile.getMemory() == Memory::Scaling) &&
         llvm::any_of(scales.getUsers(), [&](Operation *user) { return bindsScales(user, scales); });
}

Value factorBoundAt(Operation *user, Value scales) {
  const auto bindings =
      llvm::filter_to_vector(scales.getUsers(), [&](Operation *op) { return bindsScales(op, scales); });
  for (Operation *here = user; !isa<func::FuncOp>(here); here = here->getParentOp()) {
    Operation *latest = nullptr;
    for (Operation *binding : bindings)
      if (Operation *holder = here->getBlock()->findAncestorOpInBlock(*binding);
          holder && holder->isBeforeInBlock(here) && (!latest || latest->isBeforeInBlock(holder)))
        latest = holder;
    if (latest)
      return bindsScales(latest, scales) ? cast<InstrOp>(latest).operand("src") : nullptr;
    // A later binding may come round again.
    Operation *parent = here->getParentOp();
    const bool mayRepeat = isa<LoopLikeOpInterface>(parent) || !here->getParentRegion()->hasOneBlock();
    if (mayRepeat && llvm::any_of(bindings, [&](Operation *binding) { return parent->isAncestor(binding); }))
      return nullptr;
  }
  return nullptr;
}

} // namespace pw
