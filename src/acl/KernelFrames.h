// Ends a kernel at places where its compiler expects no exception: a crash, a `noexcept` function, or a check before a
// plain access. Its frames are jumped over, without their destructors.
#pragma once

#include "bridge/CurrentCore.h"
#include "pipewright/kernel.h"

#include <exception>

namespace pw::acl {

// A wild pointer, a stack overflow, a division by zero or an abort in it becomes a finding.
void runKernel(bridge::CurrentCore &current, pipewright::KernelEntry entry, const void *arguments);

// `runKernel` then throws `cause`.
[[noreturn]] void leaveKernel(bridge::CurrentCore &current, std::exception_ptr cause);

bool isOnKernelStack(bridge::CurrentCore &current, const void *address);

} // namespace pw::acl
