#include "acl/Order.h"

#include <algorithm>
#include <mutex>

namespace pw::acl {
namespace {

// It guards the lanes too.
constinit std::mutex mutex;
uint64_t now = 0;

} // namespace

bool Moment::follows(const Step &earlier) const {
  return earlier.awaited < step->issued ||
         std::ranges::any_of(
             frontier,
             [&](const auto &last) { return last.first->stream == earlier.stream && last.second >= earlier.issued; });
}

Moment issueOnHost() {
  const std::scoped_lock lock(mutex);
  const auto step = std::make_shared<Step>();
  step->awaited = step->issued = ++now;
  return {step, {}};
}

Moment issue(const std::shared_ptr<Lane> &lane, Frontier &frontier) {
  const std::scoped_lock lock(mutex);
  const auto step = lane->unawaited.emplace_back(std::make_shared<Step>());
  step->stream = lane->stream;
  frontier[lane] = step->issued = ++now;
  // What the host has waited for precedes all later steps anyway.
  std::erase_if(frontier, [](const auto &last) { return last.first->unawaited.empty(); });
  return {step, frontier};
}

void join(Frontier &frontier, const Frontier &other) {
  for (const auto &[lane, last] : other)
    frontier[lane] = std::max(frontier[lane], last);
}

void markAwaited(const Frontier &frontier) {
  const std::scoped_lock lock(mutex);
  ++now;
  for (const auto &[lane, last] : frontier)
    for (auto &steps = lane->unawaited; !steps.empty() && steps.front()->issued <= last; steps.pop_front())
      steps.front()->awaited = now;
}

} // namespace pw::acl
