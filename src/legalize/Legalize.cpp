#include "legalize/Legalize.h"

#include "legalize/Steps.h"

namespace pw {

LogicalResult legalize(ModuleOp module, Arch arch, const LegalizeOptions &options) {
  const SmallVector<func::FuncOp> functions(module.getOps<func::FuncOp>());
  for (const func::FuncOp function : functions) {
    simplifyScalars(function);
    orderLeftTiles(function, arch);
    lowerEvents(function, arch);
    divideCrossCoreFlags(function, arch);
    warnOfIdleOperands(function, arch);
    dropIdleMoves(function);
    bindScalesBeforeFilling(function);
    giveGlobalLayouts(function, options.infersLayouts);
    if (failed(viewScalesAsFractals(function)))
      return failure();
    inferScatterUnits(function);
    if (failed(lowerFifos(function, arch)))
      return failure();
  }
  if (failed(pairFifos(functions)))
    return failure();
  if (arch == Arch::A5) {
    for (const func::FuncOp function : functions) {
      transposeColumnMoves(function);
      keepToFirstVectorCore(function);
    }
  }
  return success();
}

} // namespace pw
