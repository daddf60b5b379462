// Runs each job in a process of its own, so that a crash or a hang costs one case.
//
// A worker is a fork, and leads a session: whatever it starts ends with it, and it ends with us. It sends its result
// anew at each stage, so the last one that arrived says how far it came.
#pragma once

#include "validate/Result.h"

#include <csignal>
#include <functional>

namespace pw::validate {

// What a job has in its worker.
struct Bench {
  Result result;
  // From 0; no other running job has the same.
  unsigned slot = 0;
  // Sends `result` as it stands.
  llvm::function_ref<void()> send;

  void enter(Stage stage) {
    result.stage = stage;
    send();
  }
};

struct Job {
  // What stands if the worker sends nothing.
  Result start;
  // In seconds; 0 for none.
  double timeLimit = 0;
  // Runs in the worker. A failure that it leaves without a cause gets the first line that it printed.
  std::function<void(Bench &)> work;
};

// While it lives, the signals that ask us to end wait for `run`. The process must have one thread.
class Workers {
public:
  Workers();
  Workers(const Workers &) = delete;
  Workers &operator=(const Workers &) = delete;
  ~Workers();

  // Takes the job's position, its result, and the start and end of what it printed. False stops all jobs.
  using Finished = llvm::function_ref<bool(size_t, Result, const std::string &)>;

  // Starts the jobs in order, `width` at a time. It returns early at a signal.
  Error run(ArrayRef<Job> jobs, unsigned width, Finished finished);

  // The signal that asked us to end, or 0.
  int interruption() const { return signalSeen; }

private:
  sigset_t maskBefore{};
  int signals = -1;
  int signalSeen = 0;
};

} // namespace pw::validate
