// One call from Python. Jobs share nothing, so any number may run at once.
#pragma once

#include "cli/Kernel.h"
#include "python/Request.h"
#include "simulate/Simulation.h"

#include <atomic>

namespace pw::python {

class Job {
public:
  // Once `isCancelled` is set, a run soon throws a Refusal.
  Job(const Fields &request, const std::atomic<bool> &isCancelled);

  // The JSON of the command of that name, and more. The arrays that it points to live as long as the job.
  llvm::json::Object answer();

private:
  llvm::json::Object compile();
  llvm::json::Object check();
  llvm::json::Object run();
  SimulationOptions simulationOptions() const;
  void bindArguments();
  std::set<unsigned> wantedOutputs();
  llvm::json::Array describeOutputs(const std::set<unsigned> &wanted);

  Fields request;
  const std::atomic<bool> &isCancelled;
  PipelineOptions options;
  Kernel kernel;
  std::vector<Finding> findings;
  std::optional<Simulation> simulation;
};

} // namespace pw::python
