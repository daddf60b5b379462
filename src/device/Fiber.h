// A function that runs on a stack of its own and can hand control back part way.
#pragma once

#include "device/Mapping.h"

#include <functional>

namespace pw::device {

// One pointer that each fiber has for itself; null when it starts, and outside fibers. Fibers take turns on one thread,
// so `thread_local` would not do.
void *&fiberLocal();

// Outlives its fibers, one at a time, so that a block need not map stacks of its own.
class FiberStack {
public:
  FiberStack();
  std::byte *top() const;

private:
  Mapping mapping;
};

class Fiber {
public:
  Fiber(const FiberStack &stack, std::function<void()> body);
  // Unwinds the body if it has not ended.
  ~Fiber();

  // Runs the body until it yields or ends. An exception that ends it is thrown again here.
  void resume();
  // From within the body.
  void yield();
  bool hasEnded() const;

private:
  struct Contexts;
  std::unique_ptr<Contexts> contexts;
};

} // namespace pw::device
