#include "simulate/Simulation.h"

#include "interp/EffectsAudit.h"
#include "interp/Launch.h"
#include "profile/TimingReport.h"
#include "timing/Model.h"

#include <llvm/Support/Threading.h>

namespace pw {

static device::Options withThreads(device::Options options) {
  // One thread runs the kernel, and cannot keep more than a few others busy.
  constexpr unsigned kMostByDefault = 4;
  if (options.threads == 0)
    options.threads = std::min(llvm::hardware_concurrency().compute_thread_count(), kMostByDefault);
  return options;
}

Simulation::Simulation(ModuleOp module, const interp::Entry &entry, const SimulationOptions &options)
    : module(module), entry(entry), options(options), device(archOf(module), withThreads(options.device)),
      parameters(entry, device.memory(), options.ranks) {}

void Simulation::launch(timing::Timeline *timeline,
                        function_ref<void(ArrayRef<Finding>, const timing::Summary &)> conclude) {
  interp::EffectsAudit audit;
  timing::Model model(device, /*usesCubeCores=*/entry.cube != nullptr, timeline);
  // It knows one chip, and nothing of the links between chips.
  if (parameters.each().size() == 1)
    device.observe(model);
  interp::launch(module, entry, parameters.each(), device, options.blocks, options.auditsEffects ? &audit : nullptr,
                 [&](ArrayRef<Finding> findings) { conclude(findings, model.summary()); });
}

llvm::json::Object runReportOf(ArrayRef<Finding> findings, const timing::Summary &timing) {
  llvm::json::Object report = jsonOf(hasErrors(findings) ? "faulty" : "clean", findings);
  // A launch that was stopped has no time.
  if (timing.isComplete)
    addTiming(timing, report);
  return report;
}

} // namespace pw
