#include "acl/KernelFrames.h"

#include "acl/CodePlaces.h"
#include "bridge/CallSites.h"
#include "device/Reporter.h"

#include <llvm/ADT/StringExtras.h>

#include <csetjmp>
#include <csignal>

#include <cxxabi.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

namespace pw::acl {
namespace {

struct Exit {
  sigjmp_buf point;
  const void *stackTop = nullptr;
  pipewright::KernelEntry entry = nullptr;
  // Either this, or a signal.
  std::exception_ptr cause;
  siginfo_t signal{};
  const char *instruction = nullptr;
};

// What the program had for each signal.
std::array<struct sigaction, NSIG> earlierActions;
std::terminate_handler earlierTerminate = nullptr;

const char *instructionOf(const ucontext_t &context) {
#if defined(__x86_64__)
  return std::bit_cast<const char *>(context.uc_mcontext.gregs[REG_RIP]);
#elif defined(__aarch64__)
  return std::bit_cast<const char *>(context.uc_mcontext.pc);
#else
  return nullptr;
#endif
}

const void *moduleOf(const void *code) {
  Dl_info symbol;
  return dladdr(code, &symbol) == 0 ? nullptr : symbol.dli_fbase;
}

// The kernel's own call that has led into a library, or else `innermost`.
const char *callFrom(pipewright::KernelEntry entry, const char *innermost) {
  std::array<void *, 32> frames{};
  const std::span callers(frames.data(), backtrace(frames.data(), frames.size()));
  const auto call = std::ranges::find(callers, moduleOf(reinterpret_cast<const void *>(entry)), moduleOf);
  return call == callers.end() ? innermost : static_cast<const char *>(*call) - 1;
}

void onSignal(int number, siginfo_t *signal, void *context) {
  // A code above 0 is a fault of this thread's, not a signal that was sent.
  const bool isAbort = number == SIGABRT && signal->si_code == SI_TKILL && signal->si_pid == getpid();
  if (bridge::CurrentCore *current = bridge::CurrentCore::find(); current && (signal->si_code > 0 || isAbort)) {
    Exit &exit = current->state<Exit>();
    exit.signal = *signal;
    exit.instruction = instructionOf(*static_cast<ucontext_t *>(context));
    if (isAbort)
      exit.instruction = callFrom(exit.entry, exit.instruction);
    siglongjmp(exit.point, 1);
  }
  const struct sigaction &earlier = earlierActions[number];
  if ((earlier.sa_flags & SA_SIGINFO) != 0)
    return earlier.sa_sigaction(number, signal, context);
  if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN)
    return earlier.sa_handler(number);
  sigaction(number, &earlier, nullptr);
  // A fault happens again by itself, but a breakpoint has been passed.
  if (signal->si_code <= 0 || number == SIGTRAP)
    std::raise(number);
}

// The end of a launch unwinds its kernels, which a destructor or a `noexcept` function does not allow.
[[noreturn]] void onTerminate() {
  if (bridge::CurrentCore *current = bridge::CurrentCore::find(); current && std::current_exception()) {
    std::exception_ptr cause = std::current_exception();
    abi::__cxa_end_catch();
    leaveKernel(*current, std::move(cause));
  }
  earlierTerminate();
  std::abort();
}

bool catchSignals() {
  struct sigaction action{};
  action.sa_sigaction = onSignal;
  // The handler does not return, so nothing would unblock the signal.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    sigaction(number, &action, &earlierActions[number]);
  earlierTerminate = std::set_terminate(onTerminate);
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
  if (exit.signal.si_signo == SIGABRT)
    core.fail(FindingKind::Assertion, "the kernel aborts, as a failed `assert` does");
  if (exit.signal.si_signo == SIGILL || exit.signal.si_signo == SIGTRAP)
    core.fail(FindingKind::Assertion, "the kernel traps, or reaches the end of a function that must return a value");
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
  exit.entry = entry;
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
