// The SoCs by the vendor's names. docs/runtime.md gives the source of the core counts.
#pragma once

#include "target/Arch.h"

#include <optional>

namespace pw {

struct Soc {
  // In lower case.
  std::string_view name;
  // A binary runs on every SoC of its family.
  std::string_view family;
  std::optional<Arch> arch;
  // Each has two vector cores. 0 where it is not known.
  unsigned cubeCores = 0;
};

// In any case. All names that start with that of an A5 family stand for it. Null if it is not known.
const Soc *findSoc(std::string_view name);

// Those of its chip where the table has none, and of A3 for null.
unsigned cubeCoresOf(const Soc *soc);

const char *defaultSocOf(Arch arch);

} // namespace pw
