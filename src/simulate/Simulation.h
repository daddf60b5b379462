// One launch of a compiled kernel: the device, the parameters, the observers and the report.
//
//   Simulation simulation(module, entry, options);
//   simulation.ranks().set("rows", "64");
//   simulation.ranks().setDefaults(seed);
//   simulation.launch(nullptr, [](ArrayRef<Finding> findings, const timing::Summary &timing) { ... });
#pragma once

#include "device/Limits.h"
#include "interp/Ranks.h"
#include "report/Json.h"
#include "timing/Summary.h"
#include "timing/Timeline.h"

namespace pw {

struct SimulationOptions {
  unsigned blocks = 1;
  // As in interp::Ranks.
  std::optional<unsigned> ranks;
  // With no threads, it takes some by the size of the host.
  device::Options device{.stepLimit = device::kDefaultStepLimit, .threads = 0};
  bool auditsEffects = false;
};

class Simulation {
public:
  Simulation(ModuleOp module, const interp::Entry &entry, const SimulationOptions &options);

  // Their tensors hold the results after the launch.
  interp::Ranks &ranks() { return parameters; }

  // At most once. `timeline` may be null. It and the summary name sites, which exist only until `conclude` returns.
  void launch(timing::Timeline *timeline, function_ref<void(ArrayRef<Finding>, const timing::Summary &)> conclude);

private:
  ModuleOp module;
  interp::Entry entry;
  SimulationOptions options;
  device::Device device;
  interp::Ranks parameters;
};

// What `pipewright run --json` writes.
llvm::json::Object runReportOf(ArrayRef<Finding> findings, const timing::Summary &timing);

} // namespace pw
