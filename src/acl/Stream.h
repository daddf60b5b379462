// A queue of work with a thread of its own.
#pragma once

#include "acl/Call.h"
#include "acl/Order.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace pw::acl {

// How far a stream has come. Only its own thread changes it.
struct Progress {
  // In modelled cycles since the process began. Only kernels take time.
  double time = 0;
  // The first, here or in work that this stream has waited for. It stays.
  Refusal fault;
};

// The progress at a place, once the stream is there. In a program that is built with ThreadSanitizer, the lock of this
// is seen to order the two threads, and the atomics of a future or a shared pointer would not be.
class Arrival {
public:
  ~Arrival() { const std::scoped_lock afterLastReader(mutex); }

  void announce(Progress there);
  bool comesWithin(std::chrono::milliseconds timeout) const;
  Progress wait() const;

private:
  mutable std::mutex mutex;
  mutable std::condition_variable announced;
  std::optional<Progress> progress;
};

// A place in a stream.
struct Mark {
  bool isReached() const;
  // For the host. In milliseconds, or -1 for no limit; says whether it was reached.
  bool await(int32_t timeout = -1) const;
  // Likewise, but refuses if it was not.
  void awaitWithin(int32_t timeout, aclError ifLate) const;
  // Awaits it, and refuses with the fault before it, if there is one.
  void synchronize(int32_t timeout = -1, aclError ifLate = ACL_ERROR_RT_WAIT_TIMEOUT) const;

  Frontier frontier;
  std::shared_ptr<Arrival> arrival;
  int32_t stream = 0;
};

// Whether the caller is the work of a stream, which cannot wait for that stream.
bool isOnStreamThread();

class Stream {
public:
  static constexpr const char *kNoun = "the stream";

  using Work = std::function<void(const Moment &, Progress &)>;

  explicit Stream(aclrtContext context);
  // Waits for its work.
  ~Stream();

  int32_t id() const { return lane->stream; }
  // Whether its thread is in the process that this one was forked from. It then refuses all that follows.
  bool isInherited() const;

  void enqueue(Work work);
  // After all that is queued so far.
  Mark mark();
  void waitFor(const Mark &other);

  void *const context;

private:
  std::unique_lock<std::mutex> enter();
  void push(std::function<void(Progress &)> task);
  void serveQueue();

  const std::shared_ptr<Lane> lane;
  std::mutex mutex;
  std::condition_variable changed;
  Frontier frontier;
  // The task that is running is still its first.
  std::deque<std::function<void(Progress &)>> queue;
  Progress progress;
  bool isClosing = false;
  std::thread worker;
  std::atomic<pid_t> processOfWorker = 0;
};

} // namespace pw::acl
