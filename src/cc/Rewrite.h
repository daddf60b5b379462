// Turns kernels and their launches into standard C++, with every line where it was. sdk/include/pipewright/launch.h has
// what the new text calls.
//
//   k<T><<<n, nullptr, s>>>(a)        (::pipewright::Launch(n, nullptr, s), k<T>(a))
//   __global__ void k(T *a) { ... }   void k(T *a) { if (/* a Launch is pending: queue k(a) */) return; ... }
//
// So a launch is an ordinary call, with deduction, overloads, conversions and default arguments, and only a kernel's
// own source need know where it runs.
#pragma once

#include "cc/Builds.h"

namespace pw::cc {

// `unit` is the same for all builds of a source, and tells its kernels from those of other sources.
llvm::Expected<std::string> rewrite(const Build &build, uint64_t unit);

} // namespace pw::cc
