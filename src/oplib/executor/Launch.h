// Queues the steps of a prepared plan.
#pragma once

#include "oplib/executor/Plan.h"

namespace pw::oplib {

struct Bindings {
  void *workspace = nullptr;
  // The storage of each of the caller's tensors.
  ArrayRef<void *> tensors;
  // Hears the shape that a kernel has given to one of them.
  llvm::function_ref<void(int tensor, ArrayRef<int64_t> shape)> reshape;
};

void launchStep(const Step &step, const Bindings &bindings, aclrtStream stream);

// Waits for the stream, and prints the texts that a kernel has left between null bytes. Does nothing without a buffer.
void printDebugBuffer(const void *buffer, size_t bytes, aclrtStream stream, StringRef operatorName);

} // namespace pw::oplib
