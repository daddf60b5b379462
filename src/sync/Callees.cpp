#include "sync/Callees.h"

#include "dialect/Effects.h"
#include "dialect/SyncOps.h"

namespace pw {

Callees::Callees(ModuleOp module) : calls(module) {
  SmallVector<func::FuncOp> changed;
  const Arch arch = archOf(module);
  for (func::FuncOp function : module.getOps<func::FuncOp>()) {
    FunctionFacts own{.isCalled = calls.isCalled(function),
                      .usesPipes = function.isExternal(),
                      .usesScalarCache = function.isExternal()};
    function.walk([&](Operation *op) {
      auto instr = dyn_cast<InstrOp>(op);
      own.hasOwnFlags |= isFlagOp(op);
      own.hasOwnBufferIds |= asBufferLock(op).has_value();
      own.usesPipes |= instr || own.hasOwnFlags;
      // Only a hook sends a touch through the cache.
      if (!instr || !instr.record().refineEffects)
        return;
      for (const Touch &touch : effectsOf(instr, arch).touches) {
        own.usesScalarCache |= touch.throughScalarCache;
        own.storesScalars |= touch.throughScalarCache && touch.writes();
      }
    });
    facts[function] = own;
    changed.push_back(function);
  }

  while (!changed.empty()) {
    const func::FuncOp function = changed.pop_back_val();
    const FunctionFacts &callee = facts[function];
    for (const func::FuncOp each : calls.callersOf(function)) {
      FunctionFacts &caller = facts[each];
      if ((callee.usesPipes && !caller.usesPipes) || (callee.usesScalarCache && !caller.usesScalarCache))
        changed.push_back(each);
      caller.usesPipes |= callee.usesPipes;
      caller.usesScalarCache |= callee.usesScalarCache;
    }
  }
}

} // namespace pw
