// Finds the entry of a binary config that serves a call, or says which come nearest and how they differ.
//
// What counts in a key depends on all the entries: a rank, a number or the length of a list only where they disagree,
// and a format only if some entry lists it.
#pragma once

#include "oplib/package/BinaryConfig.h"

namespace pw::oplib {

class Selector {
public:
  explicit Selector(BinaryConfig config);

  bool usesSimplifiedKeys() const;
  // `keyRest` is what the operator puts at the end of a simplified key. Fails if no entry serves the call.
  const BinaryEntry &select(const Call &call, const std::optional<std::string> &keyRest = std::nullopt) const;

  // The key that the call asks for, and those that an entry offers, for people.
  std::string describe(const Call &call, const std::optional<std::string> &keyRest = std::nullopt) const;
  std::string describe(const BinaryEntry &entry, StringRef operatorName) const;

  const BinaryConfig config;

private:
  // What the entries say of one input or output, taken together.
  struct Position {
    llvm::SmallVector<ge::Format, 2> formats;
    bool matchesBySize = false;
    bool ranksCount = false;
  };
  class Comparison;

  static std::vector<Position> survey(const BinaryConfig &config, std::vector<OperandPattern> BinaryEntry::*side);
  SimplifiedKey keyOf(const Call &call, const std::optional<std::string> &keyRest) const;

  std::vector<Position> inputs, outputs;
  std::vector<bool> attributeCounts;
  ImplModes offeredModes;
};

} // namespace pw::oplib
