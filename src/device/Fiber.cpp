#include "device/Fiber.h"

#include <boost/context/fiber.hpp>
#include <sys/mman.h>

#include <exception>
#include <utility>

// ThreadSanitizer must be told of each change of stack. These are null unless the process has it.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void *__tsan_get_current_fiber();
[[gnu::weak, gnu::visibility("default")]] void *__tsan_create_fiber(unsigned flags);
[[gnu::weak, gnu::visibility("default")]] void __tsan_destroy_fiber(void *fiber);
[[gnu::weak, gnu::visibility("default")]] void __tsan_switch_to_fiber(void *fiber, unsigned flags);
}
// NOLINTEND(readability-identifier-naming)

namespace pw::device {
namespace {

namespace context = boost::context;

// As much as a thread gets. Only the pages that are touched cost anything.
constexpr size_t kStackBytes = size_t{8} << 20;
constexpr size_t kGuardBytes = size_t{64} << 10;

struct BorrowedStack {
  std::byte *top;

  context::stack_context allocate() const {
    context::stack_context stack;
    stack.size = kStackBytes;
    stack.sp = top;
    return stack;
  }
  void deallocate(context::stack_context &) const noexcept {}
};

// Stays on the stack that is being left, and brings its pointer back on return or on unwinding.
class Away {
public:
  Away() : local(std::exchange(fiberLocal(), nullptr)) {}
  ~Away() { fiberLocal() = local; }

private:
  void *local;
};

// What ThreadSanitizer keeps for a fiber.
class Shadow {
public:
  Shadow() : fiber(__tsan_create_fiber ? __tsan_create_fiber(0) : nullptr) {}
  Shadow(const Shadow &) = delete;
  Shadow &operator=(const Shadow &) = delete;
  ~Shadow() {
    if (fiber)
      __tsan_destroy_fiber(fiber);
  }

  // `enter` switches to the fiber, and returns when that has switched back.
  template <typename Enter>
  void during(const Enter &enter) const {
    void *caller = fiber ? __tsan_get_current_fiber() : nullptr;
    const Away away;
    if (fiber)
      __tsan_switch_to_fiber(fiber, 0);
    enter();
    if (fiber)
      __tsan_switch_to_fiber(caller, 0);
  }

private:
  void *fiber;
};

} // namespace

void *&fiberLocal() {
  thread_local void *local = nullptr;
  return local;
}

FiberStack::FiberStack() : mapping(mapZeroed(kGuardBytes + kStackBytes)) {
  if (mprotect(mapping.get(), kGuardBytes, PROT_NONE) != 0)
    throw std::bad_alloc();
}

std::byte *FiberStack::top() const { return mapping.get() + kGuardBytes + kStackBytes; }

struct Fiber::Contexts {
  std::function<void()> body;
  std::exception_ptr failure;
  Shadow shadow;
  context::fiber outside;
  context::fiber inside;
};

Fiber::Fiber(const FiberStack &stack, std::function<void()> body) : contexts(std::make_unique<Contexts>()) {
  contexts->body = std::move(body);
  contexts->inside = {std::allocator_arg, BorrowedStack{stack.top()}, [&self = *contexts](context::fiber &&caller) {
                        self.outside = std::move(caller);
                        try {
                          self.body();
                        } catch (const context::detail::forced_unwind &) {
                          throw;
                        } catch (...) {
                          self.failure = std::current_exception();
                        }
                        return std::move(self.outside);
                      }};
}

Fiber::~Fiber() {
  contexts->shadow.during([&] { contexts->inside = {}; });
}

void Fiber::resume() {
  contexts->shadow.during([&] { contexts->inside = std::move(contexts->inside).resume(); });
  if (contexts->failure)
    std::rethrow_exception(std::exchange(contexts->failure, nullptr));
}

void Fiber::yield() {
  const Away away;
  contexts->outside = std::move(contexts->outside).resume();
}

bool Fiber::hasEnded() const { return !contexts->inside; }

} // namespace pw::device
