// A kernel with its flags, its arguments and its expected outputs. docs/validation.md has the format of `case.json`.
#pragma once

#include "target/Element.h"
#include "validate/Text.h"

namespace pw::validate {

inline constexpr StringRef kCaseFile = "case.json";

// As in numpy.isclose.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

struct Argument {
  // The parameter's position or name.
  std::string key;
  // A path or a number, as `run --arg` takes it; empty for the default.
  std::string value;
  // The path of what the buffer must hold afterwards; may be empty.
  std::string expected;
  // Empty for that of the element type.
  std::optional<Tolerance> tolerance;
  // How to read the bits, if the case says.
  std::optional<Element> element;
};

// Paths hold from the working directory.
struct Case {
  // Printable, and unique among the cases that were found with it.
  std::string name;
  // The `case.json`, or the bare kernel.
  std::string path;
  // Why it cannot be read, as a diagnostic; the fields below are then meaningless.
  std::string fault;
  std::vector<std::string> warnings;

  std::string kernel;
  // Without them, sync is automatic and the level follows the kernel.
  std::optional<std::vector<std::string>> flags;
  std::string entry;
  unsigned blocks = 1;
  std::optional<unsigned> ranks;
  std::vector<Argument> arguments;
  // As `run --scalars` takes them.
  std::string scalars;
  uint64_t seed = 0;
  std::optional<double> timeLimit;
  // The reason, if it is not to run.
  std::optional<std::string> skip;

  bool isBare() const { return path == kernel; }
  // The files that it reads.
  std::vector<std::string> inputs() const;
};

// The name is left to the caller.
Case readCase(const std::string &path);

// By its name in the IR or in NumPy.
std::optional<Element> elementNamed(StringRef name);

} // namespace pw::validate
