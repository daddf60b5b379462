// Launches by `<<<>>>`.

#include "acl/Findings.h"
#include "acl/KernelRun.h"

namespace pipewright {

using namespace pw;

// The arguments of a launch may launch other kernels, so these nest.
static thread_local Launch *pending = nullptr;

Launch::Launch(int64_t blocks, DynamicUb dynamicUb, void *stream, const char *file, unsigned line)
    : blocks(blocks), dynamicUbBytes(dynamicUb.bytes), stream(stream), file(file), line(line),
      outer(std::exchange(pending, this)) {}

Launch::~Launch() {
  if (pending != this)
    return;
  pending = outer;
  if (std::uncaught_exceptions() == 0)
    acl::report({FindingKind::ApiMisuse,
                 Severity::Error,
                 "<<<>>> has called a function that is not __global__, or that `pipewright cc` has not built",
                 {{file, line}}});
}

bool Launch::isPending() { return pending != nullptr; }

void Launch::queue(void *handle, void **arguments) {
  const Launch &launch = *std::exchange(pending, pending->outer);
  const auto body = [&] {
    try {
      const std::shared_ptr<const acl::Function> function = acl::functionOf(handle);
      acl::queueLaunch({.function = function,
                        .blocks = launch.blocks,
                        .dynamicUbBytes = launch.dynamicUbBytes,
                        .arguments = acl::packArguments(*function, arguments)},
                       launch.stream);
    } catch (const acl::Refusal &refusal) {
      acl::report({FindingKind::ApiMisuse,
                   Severity::Error,
                   "the launch is refused: " + refusal.message,
                   {{launch.file, launch.line}}});
      throw;
    }
  };
  acl::serve(body, {"<<<>>>", __builtin_return_address(0)});
}

} // namespace pipewright
