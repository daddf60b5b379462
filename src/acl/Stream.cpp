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

void Arrival::announce(Progress there) {
  const std::scoped_lock lock(mutex);
  progress = std::move(there);
  announced.notify_all();
}

bool Arrival::comesWithin(std::chrono::milliseconds timeout) const {
  std::unique_lock lock(mutex);
  return announced.wait_for(lock, timeout, [&] { return progress.has_value(); });
}

Progress Arrival::wait() const {
  std::unique_lock lock(mutex);
  while (!progress)
    announced.wait(lock);
  return *progress;
}

bool Mark::isReached() const { return await(0); }

bool Mark::await(int32_t timeout) const {
  if (timeout < 0 && servedStream == stream && !isReached())
    refuseAndReport(FindingKind::Deadlock, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                    {"a function that stream ", stream, " is running cannot wait for that stream"});
  if (timeout >= 0 && !arrival->comesWithin(std::chrono::milliseconds(timeout)))
    return false;
  const double time = arrival->wait().time;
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
  if (const Refusal fault = arrival->wait().fault; fault.code != ACL_SUCCESS)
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
  const Mark made{frontier, std::make_shared<Arrival>(), id()};
  const auto reach = [arrival = made.arrival, queued = hostTime.load()](Progress &now) {
    arrival->announce({std::max(now.time, queued), now.fault});
  };
  queue.empty() ? reach(progress) : push(reach);
  return made;
}

void Stream::waitFor(const Mark &other) {
  const std::unique_lock lock = enter();
  join(frontier, other.frontier);
  push([arrival = other.arrival](Progress &now) {
    const Progress there = arrival->wait();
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
