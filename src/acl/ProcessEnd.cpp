// At exit: lets the streams finish, reports leaks, writes the files, and turns success into failure after an error.

#include "acl/Allocations.h"
#include "acl/Contexts.h"
#include "acl/Findings.h"
#include "acl/Recording.h"
#include "acl/Settings.h"

#include <pthread.h>
#include <unistd.h>

#include <iostream>

namespace pw::acl {
namespace {

// A forked child answers for its own errors, and leaves the allocations and the files to its parent.
bool isForked = false;

void finishStreams() {
  for (const Mark &mark : markStreams())
    mark.await();
}

// The destructors of a thread's objects run before all others, so kernels still find their static objects.
struct MainThreadEnd {
  ~MainThreadEnd() {
    if (gettid() == getpid())
      finishStreams();
  }
};

void conclude(int status, void *) {
  if (!isOnStreamThread())
    finishStreams();
  if (status == 0 && !isForked)
    reportLeaks();
  const bool hasWritten = isForked || writeRecordings();
  const auto errors = std::ranges::count(findingsSoFar(), Severity::Error, &Finding::severity);
  if (status != 0 || (errors == 0 && hasWritten))
    return;
  std::cout.flush();
  std::fflush(nullptr);
  if (errors > 0)
    std::fprintf(stderr, "pipewright: the exit status is 1, after %td error%s\n", errors, errors == 1 ? "" : "s");
  _exit(EXIT_FAILURE);
}

[[gnu::constructor]] void watchForExit() {
  pthread_atfork(nullptr, nullptr, [] {
    isForked = true;
    forgetFindingsOfParent();
  });
  settings();
  thread_local const MainThreadEnd end;
  on_exit(conclude, nullptr);
}

} // namespace
} // namespace pw::acl
