#include "acl/Stream.h"

#include <unistd.h>

namespace pw::acl {
namespace {

std::atomic<int32_t> streamsMade = 0;
// The latest modelled time that the host has waited for. Work cannot start before it is queued.
std::atomic<double> hostTime = 0;
thread_local std::optional<int32_t> servedStream;

} // namespace

bool isOnStreamThread() { return servedStream.has_value(); }

bool Mark::isReached() const { return await(0); }

bool Mark::await(int32_t timeout) const {
  if (timeout < 0 && servedStream == stream && !isReached())
    refuseAndReport(FindingKind::Deadlock, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                    {"a function that stream ", stream, " is running cannot wait for that stream"});
  if (timeout >= 0 && reached.wait_for(std::chrono::milliseconds(timeout)) != std::future_status::ready)
    return false;
  const double time = reached.get().time;
  for (double known = hostTime; known < time && !hostTime.compare_exchange_weak(known, time);)
    continue;
  markAwaited(frontier);
  return true;
}

void Mark::awaitWithin(int32_t timeout, aclError ifLate) const {
  if (timeout < -1)
    refuse(ACL_ERROR_RT_PARAM_INVALID, {"the timeout is ", timeout, "; give milliseconds, or -1 for no limit"});
  if (!await(timeout))
    refuse(ifLate, {"the work has not ended after ", timeout, " ms"});
}

void Mark::synchronize(int32_t timeout, aclError ifLate) const {
  awaitWithin(timeout, ifLate);
  if (const Refusal &fault = reached.get().fault; fault.code != ACL_SUCCESS)
    throw Refusal(fault);
}

Stream::Stream(aclrtContext context) : context(context), lane(std::make_shared<Lane>(Lane{streamsMade++})) {}

Stream::~Stream() {
  {
    const std::scoped_lock lock(mutex);
    isClosing = true;
  }
  changed.notify_one();
  if (worker.joinable())
    worker.join();
}

bool Stream::isInherited() const { return processOfWorker != 0 && processOfWorker != getpid(); }

std::unique_lock<std::mutex> Stream::enter() {
  if (isInherited())
    refuse(ACL_ERROR_RT_STREAM_CONTEXT,
           {"stream ", id(), " was in use before this process was forked, and stays its parent's; create another"});
  return std::unique_lock(mutex);
}

void Stream::enqueue(Work work) {
  const std::unique_lock lock = enter();
  push([work = std::move(work), moment = issue(lane, frontier), queued = hostTime.load()](Progress &now) {
    now.time = std::max(now.time, queued);
    work(moment, now);
  });
}

Mark Stream::mark() {
  const std::unique_lock lock = enter();
  const auto promise = std::make_shared<std::promise<Progress>>();
  const Mark made{frontier, promise->get_future().share(), id()};
  const auto reach = [promise, queued = hostTime.load()](Progress &now) {
    promise->set_value({std::max(now.time, queued), now.fault});
  };
  queue.empty() ? reach(progress) : push(reach);
  return made;
}

void Stream::waitFor(const Mark &other) {
  const std::unique_lock lock = enter();
  join(frontier, other.frontier);
  push([reached = other.reached](Progress &now) {
    const Progress &there = reached.get();
    now.time = std::max(now.time, there.time);
    if (now.fault.code == ACL_SUCCESS)
      now.fault = there.fault;
  });
}

void Stream::push(std::function<void(Progress &)> task) {
  if (!worker.joinable()) {
    worker = std::thread(&Stream::serveQueue, this);
    processOfWorker = getpid();
  }
  queue.push_back(std::move(task));
  changed.notify_one();
}

void Stream::serveQueue() {
  servedStream = id();
  std::unique_lock lock(mutex);
  while (true) {
    changed.wait(lock, [&] { return isClosing || !queue.empty(); });
    if (queue.empty())
      return;
    std::function<void(Progress &)> task = std::move(queue.front());
    lock.unlock();
    task(progress);
    task = nullptr;
    lock.lock();
    queue.pop_front();
  }
}

} // namespace pw::acl
