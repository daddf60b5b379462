// The list of an operator's binaries, each with the calls that it serves.
#pragma once

#include "oplib/package/Call.h"
#include "oplib/package/Files.h"

#include <bitset>

namespace pw::oplib {

using ImplModes = std::bitset<kImplModeCount>;

// The first that is offered of the requested mode, high precision, high performance and the default.
ImplMode settleImplMode(ImplMode requested, ImplModes offered);

// What an entry asks of an input or an output.
struct OperandPattern {
  bool isAbsent = false;
  bool isOptional = false;
  ge::DataType type = ge::DT_UNDEFINED;
  ge::Format format = ge::FORMAT_ND;
  bool matchesBySize = false;
  // Nothing for any rank.
  std::optional<size_t> rank;
  // Nothing unless it is a list.
  std::optional<size_t> length;
};

struct AttributePattern {
  std::string name;
  // Null matches anything.
  llvm::json::Value value = nullptr;
};

// `Op/d=<0,1>,p=<mode>/<rest>`
struct SimplifiedKey {
  bool isDeterministic = false;
  ImplMode mode = ImplMode::Default;
  std::string rest;

  bool operator==(const SimplifiedKey &) const = default;
  std::string textFor(StringRef operatorName) const;
};

// A string, or an array of them.
std::vector<SimplifiedKey> readSimplifiedKeys(const Field &field);

// How a binary takes its arguments.
struct ArgumentModes {
  bool hasPlaceholders = false;
  bool foldsLists = false;
};

struct BinaryEntry {
  // Its place in `binList`.
  size_t index = 0;
  Path kernelJson;
  std::vector<OperandPattern> inputs, outputs;
  std::vector<AttributePattern> attributes;
  // Nothing if it serves both.
  std::optional<bool> isDeterministic;
  ImplModes implModes;
  ArgumentModes modes;
  // Our own field: an optional input that is given must have the entry's type, even where it has a placeholder.
  bool matchesOptionalInputs = false;
  // If there are any, they alone decide.
  std::vector<SimplifiedKey> keys;
  // Why it matches no call: a type or a format that we do not know.
  std::optional<Failure> fault;
};

struct BinaryConfig {
  Path path;
  std::vector<BinaryEntry> entries;
  bool matchesAttributes = true;
};

// Kernel files are named relative to `kernelFolder`. `group` is the folder of the config below its chip's, if any.
BinaryConfig readBinaryConfig(const Path &path, const Path &kernelFolder, StringRef group = "");

} // namespace pw::oplib
