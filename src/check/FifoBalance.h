#pragma once

#include "check/Program.h"

namespace pw::check {

// Compares how often the two ends of each FIFO push and pop, where both are among `kernels`. Both ends get the same
// arguments, and global memory that steers them is taken to be the same for both.
std::vector<Finding> checkFifoBalance(ArrayRef<func::FuncOp> kernels, const CallGraph &calls);

} // namespace pw::check
