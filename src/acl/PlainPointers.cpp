#include "acl/PlainPointers.h"

#include "acl/Allocations.h"
#include "acl/CodePlaces.h"
#include "acl/Findings.h"
#include "acl/KernelFrames.h"
#include "bridge/CallSites.h"
#include "device/Instruction.h"

#include <cstring>

namespace pw::acl {
namespace {

using device::AccessKind;

struct LastAccess {
  const void *address = nullptr;
};

struct Sites : std::map<const void *, const device::Site *> {};

// Headers keep some state in the host's memory too, so only what the host has passed can be blamed.
void warnIfPassed(bridge::CurrentLaunch &launch, const void *address, const void *caller) {
  struct Warned {
    bool isSo = false;
  };
  const std::span<const std::byte> arguments = launch.arguments;
  bool &isWarned = launch.states.get<Warned>().isSo;
  if (isWarned || (address >= arguments.data() && address <= arguments.data() + arguments.size()))
    return;
  for (size_t at = 0; at + sizeof address <= arguments.size() && !isWarned; at += sizeof address)
    isWarned = std::memcmp(&arguments[at], static_cast<const void *>(&address), sizeof address) == 0;
  if (isWarned)
    report({FindingKind::OutOfBounds,
            Severity::Warning,
            "the kernel was given a pointer to memory of the host, which a core cannot reach on a board",
            {{.file = placeOfCall(caller)}},
            "pass memory from aclrtMalloc"});
}

void declare(bridge::CurrentCore &current, AccessKind kind, const device::GlobalRegion &region, const void *caller) {
  const std::shared_ptr<Allocation> allocation = allocationAt(region.start);
  if (!allocation)
    return warnIfPassed(current.launch, region.start, caller);
  const device::Site *&site = current.launch.states.get<Sites>()[caller];
  if (!site)
    site = &bridge::siteAt({placeOfCall(caller).c_str(), 0}, kind == AccessKind::Read ? "scalar load" : "scalar store");
  device::Core &core = current.core;
  // A loop that spins on one word adds nothing.
  if (std::exchange(current.state<LastAccess>().address, region.start) == region.start && &core.site() == site)
    return;
  core.at(*site);
  device::Instruction(core, Pipe::S).access(kind, "its operand", region);
  const auto *start = static_cast<const std::byte *>(region.start);
  for (int64_t offset = 0; offset < region.length + kScalarCacheLineBytes; offset += kScalarCacheLineBytes)
    core.flushScalarCache(start + std::min(offset, region.length - 1));
  core.awaitWriteBacks();
}

void observe(AccessKind kind, const void *address, size_t bytes, const void *caller) {
  bridge::CurrentCore *current = bridge::CurrentCore::find();
  if (!current || isOnKernelStack(*current, address) || std::uncaught_exceptions() > 0)
    return;
  std::exception_ptr cause;
  try {
    return declare(*current, kind, {address, static_cast<int64_t>(bytes)}, caller);
  } catch (...) {
    cause = std::current_exception();
  }
  leaveKernel(*current, std::move(cause));
}

} // namespace

void softenIfBetweenPointers(Finding &finding) {
  if (finding.kind == FindingKind::Race && std::ranges::all_of(finding.locations, isCodePlace))
    finding.severity = Severity::Warning;
}

} // namespace pw::acl

#define PW_ON_ACCESS(name, Kind, bytes, ...)                                                                           \
  extern "C" [[gnu::visibility("default")]] void name(const void *address __VA_OPT__(, ) __VA_ARGS__) {                \
    pw::acl::observe(pw::device::AccessKind::Kind, address, bytes, __builtin_return_address(0));                       \
  }
#define PW_ON_ACCESSES(size, ...)                                                                                      \
  PW_ON_ACCESS(__asan_load##size##_noabort, Read, __VA_ARGS__)                                                         \
  PW_ON_ACCESS(__asan_store##size##_noabort, Write, __VA_ARGS__)

// NOLINTBEGIN(readability-identifier-naming): the compilers choose these names.
PW_ON_ACCESSES(1, 1)
PW_ON_ACCESSES(2, 2)
PW_ON_ACCESSES(4, 4)
PW_ON_ACCESSES(8, 8)
PW_ON_ACCESSES(16, 16)
PW_ON_ACCESSES(N, count, size_t count)

// For AddressSanitizer's own records, of which there are none.
extern "C" [[gnu::visibility("default")]] void __asan_handle_no_return() {}
extern "C" [[gnu::visibility("default")]] void __asan_before_dynamic_init(const char *) {}
extern "C" [[gnu::visibility("default")]] void __asan_after_dynamic_init() {}
// NOLINTEND(readability-identifier-naming)
