// What the checker and the virtual NPU say about a kernel.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pw {

enum class FindingKind : uint8_t {
  Race,
  Deadlock,
  FlagLeak,
  FlagOverflow,
  Misaligned,
  OutOfBounds,
  Uninitialized,
  StaleCache,
  // A pipe, pair of pipes or flag id that the core does not have.
  IllegalSync,
  // An operand that the instruction cannot take, such as a divisor of zero.
  InvalidOperand,
  StepLimit,
  // What the compiler says about the text.
  Compile,
  // An instruction does more than its record declares: a fault of ours.
  UndeclaredEffect,
  // A FIFO whose pushes, pops and frees do not match.
  FifoImbalance,
  // A flag or barrier that could go.
  IdleSync,
  // What the checker could neither prove nor show.
  Undecided,
  Unsupported,
  // An argument that one of Ascend C's debug checks refuses.
  ApiCheck,
  // Calls in a wrong order or on a wrong object, such as a second free.
  ApiMisuse,
  // The kernel's own assertion fails, or it traps.
  Assertion,
  MemoryLeak,
};

enum class Severity : uint8_t { Error, Warning };

struct FindingLocation {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  // What happens here. The message speaks of the first location, so its note may be empty.
  std::string note;
  // FILE:LINE:COL of the source that this line was generated from, if known.
  std::string generatedFrom;
};

// Inputs on which a finding of the checker shows.
struct Witness {
  std::string function;
  // Scalar parameters, by position.
  std::vector<std::pair<unsigned, int64_t>> arguments;
  // It also takes certain values in memory, or a certain core.
  bool needsData = false;
};

struct Finding {
  FindingKind kind = FindingKind::Unsupported;
  Severity severity = Severity::Error;
  std::string message;
  std::vector<FindingLocation> locations;
  // What would mend it; may be empty.
  std::string fix;
  std::optional<Witness> witness;
  // In a run: the runtime has other error codes for a cube core.
  bool isOnCubeCore = false;
};

// As in JSON: "flag-leak", "error".
std::string_view nameOf(FindingKind kind);
std::string_view nameOf(Severity severity);

bool hasErrors(std::span<const Finding> findings);

} // namespace pw
