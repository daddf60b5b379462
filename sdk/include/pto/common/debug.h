// Assertions in kernels. One that fails is a finding, whatever the build type.
#pragma once

#include "pto/common/type.hpp"

#define PTO_ASSERT(condition, ...)                                                                                     \
  ((condition) ? void() : void(::pw::bridge::run(::pw::bridge::Place::here(), "assert", {})))
