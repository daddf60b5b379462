// The functions that python/pipewright/_library.py calls. They are no public interface.

#include "cli/Version.h"
#include "python/Job.h"

#include <llvm/ADT/ScopeExit.h>

#include <cfenv>
#include <cstdio>

namespace json = llvm::json;

struct Reply {
  json::Value request = nullptr;
  std::optional<pw::python::Job> job;
  std::string text;
};

static json::Object answer(Reply &reply, const char *request, const std::atomic<bool> &isCancelled) {
  try {
    pw::python::refuseIf(json::parse(request).moveInto(reply.request));
    return reply.job.emplace(pw::python::Fields(reply.request), isCancelled).answer();
  } catch (const pw::python::Refusal &refusal) {
    return json::Object{{"refusal", pw::jsonText(refusal.message)}};
  }
}

#pragma GCC visibility push(default)
extern "C" {

const char *pipewrightVersionLine() { return pw::versionLine().data(); }

// Null when the host has not enough memory.
Reply *pipewrightAsk(const char *request, const std::atomic<bool> *isCancelled) {
  // Another library of the process may have turned denormals off or changed the rounding.
  std::fenv_t callers;
  std::fegetenv(&callers);
  std::fesetenv(FE_DFL_ENV);
  const llvm::scope_exit restore([&] {
    std::fesetenv(&callers);
    // What the kernel has printed.
    std::fflush(stdout);
  });
  try {
    auto reply = std::make_unique<Reply>();
    llvm::raw_string_ostream(reply->text) << json::Value(answer(*reply, request, *isCancelled));
    return reply.release();
  } catch (const std::bad_alloc &) {
    return nullptr;
  }
}

const char *pipewrightTextOf(const Reply *reply) { return reply->text.c_str(); }

void pipewrightRelease(Reply *reply) { delete reply; }
}
#pragma GCC visibility pop
