#include "acl/KernelFrames.h"

#include "acl/CodePlaces.h"
#include "bridge/CallSites.h"
#include "device/Reporter.h"

#include <llvm/ADT/StringExtras.h>

#include <csetjmp>
#include <csignal>

namespace pw::acl {
namespace {

struct Exit {
  sigjmp_buf point;
  const void *stackTop = nullptr;
  // Either this, or a signal.
  std::exception_ptr cause;
  siginfo_t signal{};
  const char *instruction = nullptr;
};

// What the program had for each signal.
std::array<struct sigaction, NSIG> earlierActions;

const char *instructionOf(const ucontext_t &context) {
#if defined(__x86_64__)
  return std::bit_cast<const char *>(context.uc_mcontext.gregs[REG_RIP]);
#elif defined(__aarch64__)
  return std::bit_cast<const char *>(context.uc_mcontext.pc);
#else
  return nullptr;
#endif
}

void onSignal(int number, siginfo_t *signal, void *context) {
  // A code above 0 is a fault of this thread's, not a signal that was sent.
  if (bridge::CurrentCore *current = bridge::CurrentCore::find(); current && signal->si_code > 0) {
    Exit &exit = current->state<Exit>();
    exit.signal = *signal;
    exit.instruction = instructionOf(*static_cast<ucontext_t *>(context));
    siglongjmp(exit.point, 1);
  }
  const struct sigaction &earlier = earlierActions[number];
  if ((earlier.sa_flags & SA_SIGINFO) != 0)
    return earlier.sa_sigaction(number, signal, context);
  if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN)
    return earlier.sa_handler(number);
  sigaction(number, &earlier, nullptr);
  if (signal->si_code <= 0)
    std::raise(number);
}

bool catchSignals() {
  struct sigaction action{};
  action.sa_sigaction = onSignal;
  // The handler does not return, so nothing would unblock the signal.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE})
    sigaction(number, &action, &earlierActions[number]);
  return true;
}

// A kernel whose stack is full leaves the handler no room.
class SignalStack {
public:
  SignalStack() {
    const stack_t own{.ss_sp = bytes.data(), .ss_size = bytes.size()};
    sigaltstack(&own, &earlier);
  }
  ~SignalStack() { sigaltstack(&earlier, nullptr); }

private:
  std::vector<std::byte> bytes = std::vector<std::byte>(size_t{64} << 10);
  stack_t earlier{};
};

[[noreturn]] void reportSignal(device::Core &core, const Exit &exit) {
  core.at(bridge::siteAt({placeOfCall(exit.instruction + 1).c_str(), 0}, "the kernel"));
  if (exit.signal.si_signo == SIGFPE)
    core.fail(FindingKind::InvalidOperand, "the kernel divides an integer by zero, or overflows in a division");
  const auto address = reinterpret_cast<uintptr_t>(exit.signal.si_addr);
  const bool mayBeLocal = std::cmp_less(address, capacityOf(Memory::Mat, core.arch()));
  core.fail(FindingKind::OutOfBounds,
            device::text({"the kernel touches the address 0x", llvm::utohexstr(address, /*LowerCase=*/true),
                          mayBeLocal ? ", through a null pointer or one into a local memory, which is only an offset"
                                     : ", which is in no allocation, or past its stack"}));
}

} // namespace

void runKernel(bridge::CurrentCore &current, pipewright::KernelEntry entry, const void *arguments) {
  [[maybe_unused]] static const bool isCatching = catchSignals();
  thread_local const SignalStack signalStack;
  Exit &exit = current.state<Exit>();
  exit.stackTop = __builtin_frame_address(0);
  if (sigsetjmp(exit.point, /*savemask=*/0) == 0)
    return entry(arguments);
  if (exit.cause)
    std::rethrow_exception(std::exchange(exit.cause, nullptr));
  reportSignal(current.core, exit);
}

void leaveKernel(bridge::CurrentCore &current, std::exception_ptr cause) {
  Exit &exit = current.state<Exit>();
  exit.cause = std::move(cause);
  siglongjmp(exit.point, 1);
}

bool isOnKernelStack(bridge::CurrentCore &current, const void *address) {
  return std::less()(static_cast<const void *>(__builtin_frame_address(0)), address) &&
         std::less()(address, current.state<Exit>().stackTop);
}

} // namespace pw::acl
