#include "validate/Workers.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

#include <chrono>
#include <cstring>
#include <list>

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace pw::validate {
namespace {

using Clock = std::chrono::steady_clock;

// Keeps both ends of what may be endless.
class Log {
public:
  void append(StringRef text) {
    const StringRef first = text.take_front(kEndBytes - head.size());
    head += first;
    tail += text.drop_front(first.size());
    if (tail.size() > 2 * kEndBytes) {
      dropped += tail.size() - kEndBytes;
      tail.erase(0, tail.size() - kEndBytes);
    }
  }

  std::string text() const {
    return head + (dropped > 0 ? llvm::formatv("\n[{0} bytes left out]\n", dropped).str() : "") + tail;
  }

private:
  static constexpr size_t kEndBytes = 256 << 10;

  std::string head, tail;
  size_t dropped = 0;
};

Error systemError(StringRef what) {
  return errorAt("pipewright validate", "cannot " + what + ": " + std::strerror(errno));
}

class Worker {
public:
  Worker(const Job &job, size_t position, unsigned slot) : position(position), slot(slot), job(job) {}
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker();

  Error start(const sigset_t &mask);
  // False when there is no more for now.
  bool readOutput();
  bool hasEnded() const;
  double secondsLeft() const { return job.timeLimit > 0 ? job.timeLimit - seconds() : INFINITY; }
  // Ends it, if it has not ended by itself.
  Result finish();

  const size_t position;
  const unsigned slot;
  // Negative once it is closed, which `poll` passes over.
  int output = -1;
  Log log;

private:
  [[noreturn]] void work(int outputEnd, pid_t parent, const sigset_t &mask) const;
  double seconds() const { return std::chrono::duration<double>(Clock::now() - started).count(); }
  int stop();
  Result lastResult() const;

  const Job &job;
  pid_t process = -1;
  // A file in memory, with one result on each line.
  int results = -1;
  Clock::time_point started = Clock::now();
};

Worker::~Worker() {
  if (process > 0)
    stop();
  close(output);
  close(results);
}

Error Worker::start(const sigset_t &mask) {
  std::array<int, 2> ends{};
  results = memfd_create("results", MFD_CLOEXEC);
  if (results < 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
    return systemError("open a pipe to a worker");
  output = ends[0];
  fcntl(output, F_SETFL, O_NONBLOCK);
  llvm::outs().flush();
  const pid_t parent = getpid();
  process = fork();
  if (process == 0)
    work(ends[1], parent, mask);
  Error error = process < 0 ? systemError("start a worker") : Error::success();
  close(ends[1]);
  return error;
}

void Worker::work(int outputEnd, pid_t parent, const sigset_t &mask) const {
  setsid();
  // LLVM puts its own handlers on the usual signals.
  std::signal(SIGRTMIN, [](int) { kill(0, SIGKILL); });
  prctl(PR_SET_PDEATHSIG, SIGRTMIN);
  if (getppid() != parent)
    _exit(1);
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(outputEnd, STDOUT_FILENO);
  dup2(outputEnd, STDERR_FILENO);

  llvm::raw_fd_ostream channel(results, /*shouldClose=*/false);
  Bench bench{job.start, slot};
  const auto send = [&] {
    channel << toJSON(bench.result) << '\n';
    channel.flush();
  };
  bench.send = send;
  try {
    job.work(bench);
  } catch (const std::exception &error) {
    bench.result.status = Status::Fail;
    bench.result.cause =
        dynamic_cast<const std::bad_alloc *>(&error) ? "this machine has not enough memory for the case" : error.what();
  }
  send();
  // What the kernel has printed.
  std::fflush(stdout);
  llvm::outs().flush();
  // Destructors would act on what belongs to the parent.
  _exit(0);
}

bool Worker::readOutput() {
  std::array<char, 1 << 16> chunk;
  const ssize_t count = read(output, chunk.data(), chunk.size());
  if (count > 0)
    log.append({chunk.data(), static_cast<size_t>(count)});
  if (count == 0)
    close(std::exchange(output, -1));
  return count > 0;
}

// It is not reaped yet, so its number still names its group.
bool Worker::hasEnded() const {
  siginfo_t info{};
  return waitid(P_PID, process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

int Worker::stop() {
  // It may not have made its group yet.
  kill(process, SIGKILL);
  kill(-process, SIGKILL);
  int status = 0;
  waitpid(std::exchange(process, -1), &status, 0);
  return status;
}

Result Worker::lastResult() const {
  const auto sent = llvm::MemoryBuffer::getOpenFile(results, "results", /*FileSize=*/-1);
  // A line without its end was cut off.
  const StringRef text = sent ? (*sent)->getBuffer() : "";
  const StringRef lines = text.take_front(text.rfind('\n') + 1).rtrim('\n');
  return llvm::expectedToOptional(llvm::json::parse<Result>(lines.substr(lines.rfind('\n') + 1))).value_or(job.start);
}

Result Worker::finish() {
  const bool isLate = !hasEnded();
  const int status = stop();
  // A daemon that it started may write on, so take no more than a pipe holds.
  constexpr int kMostChunks = 16;
  for (int chunks = 0; chunks < kMostChunks && readOutput(); ++chunks) {
  }
  Result result = lastResult();
  result.seconds = job.start.seconds + seconds();
  if (isLate || WIFSIGNALED(status))
    result.status = Status::Fail;
  if (result.status != Status::Fail || !result.cause.empty())
    return result;
  if (isLate) {
    llvm::raw_string_ostream(result.cause) << llvm::format("timed out after %g s", job.timeLimit);
  } else if (WIFSIGNALED(status)) {
    result.cause = llvm::formatv("crashed with signal {0} ({1})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  } else {
    const std::string printed = log.text();
    result.cause = printed.empty() ? "ended without a result" : StringRef(printed).split('\n').first.str();
  }
  return result;
}

unsigned freeSlot(const std::list<Worker> &running) {
  unsigned slot = 0;
  while (llvm::any_of(running, [&](const Worker &worker) { return worker.slot == slot; }))
    ++slot;
  return slot;
}

void awaitEvents(int signals, std::list<Worker> &running) {
  constexpr double kLongestWait = 60;
  double seconds = kLongestWait;
  std::vector<pollfd> sources{{.fd = signals, .events = POLLIN}};
  for (const Worker &worker : running) {
    sources.push_back({.fd = worker.output, .events = POLLIN});
    seconds = std::clamp(worker.secondsLeft(), 0.0, seconds);
  }
  poll(sources.data(), sources.size(), static_cast<int>(std::ceil(seconds * 1000)));
  for (auto [worker, source] : llvm::zip_equal(running, llvm::drop_begin(sources)))
    if (source.revents != 0)
      worker.readOutput();
}

} // namespace

Workers::Workers() {
  sigset_t awaited;
  sigemptyset(&awaited);
  std::signal(SIGCHLD, SIG_DFL);
  for (const int number : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) {
    // What nohup has us ignore stays ignored.
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&awaited, number);
  }
  sigprocmask(SIG_BLOCK, &awaited, &maskBefore);
  signals = signalfd(-1, &awaited, SFD_NONBLOCK | SFD_CLOEXEC);
}

Workers::~Workers() {
  close(signals);
  sigprocmask(SIG_SETMASK, &maskBefore, nullptr);
}

Error Workers::run(ArrayRef<Job> jobs, unsigned width, Finished finished) {
  if (signals < 0)
    return systemError("wait for signals");
  std::list<Worker> running;
  for (size_t next = 0; signalSeen == 0 && (next < jobs.size() || !running.empty());) {
    for (; next < jobs.size() && running.size() < width; ++next)
      if (Error error = running.emplace_back(jobs[next], next, freeSlot(running)).start(maskBefore))
        return error;
    awaitEvents(signals, running);
    for (signalfd_siginfo info{}; read(signals, &info, sizeof(info)) > 0;)
      if (info.ssi_signo != SIGCHLD)
        signalSeen = static_cast<int>(info.ssi_signo);
    for (Worker &worker : llvm::make_early_inc_range(running)) {
      if (!worker.hasEnded() && worker.secondsLeft() > 0)
        continue;
      Result result = worker.finish();
      if (!finished(worker.position, std::move(result), worker.log.text()))
        return Error::success();
      running.remove_if([&](const Worker &each) { return &each == &worker; });
    }
  }
  return Error::success();
}

} // namespace pw::validate
