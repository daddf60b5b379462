// Which work certainly ends before which, going by the program's calls alone. How the threads happen to run changes
// nothing, so a missing synchronization shows in every run.
//
// A step precedes another that is later in its stream, that waits for an event recorded after it, or that is issued
// after any thread of the host has waited for it. Threads may pass such knowledge on by means of their own.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>

namespace pw::acl {

// A launch, a copy or a free.
struct Step {
  static constexpr int32_t kOnHost = -1;
  static constexpr uint64_t kNever = UINT64_MAX;

  int32_t stream = kOnHost;
  // Both count the steps and waits of the whole process.
  uint64_t issued = 0;
  std::atomic<uint64_t> awaited = kNever;
};

// The steps of a stream that the host has not waited for, oldest first.
struct Lane {
  int32_t stream;
  std::deque<std::shared_ptr<Step>> unawaited;
};

// The last step of each stream that is known to have ended.
using Frontier = std::map<std::shared_ptr<Lane>, uint64_t>;

struct Moment {
  bool follows(const Step &earlier) const;

  std::shared_ptr<Step> step;
  Frontier frontier;
};

// What the host does at once.
Moment issueOnHost();
// Moves the stream's own frontier on.
Moment issue(const std::shared_ptr<Lane> &lane, Frontier &frontier);
void join(Frontier &frontier, const Frontier &other);
void markAwaited(const Frontier &frontier);

} // namespace pw::acl
