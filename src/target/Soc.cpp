#include "target/Soc.h"

#include "target/Costs.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace pw {
namespace {

constexpr Soc a3(std::string_view name, unsigned cubeCores) { return {name, "ascend910b", Arch::A3, cubeCores}; }

constexpr Soc kSocs[] = {
    a3("ascend910b1", 24),
    a3("ascend910b2", 24),
    a3("ascend910b2c", 24),
    a3("ascend910b3", 20),
    a3("ascend910b4", 20),
    a3("ascend910b4-1", 20),
    a3("ascend910_9391", 24),
    a3("ascend910_9392", 24),
    a3("ascend910_9381", 24),
    a3("ascend910_9382", 24),
    a3("ascend910_9372", 20),
    a3("ascend910_9362", 20),
    {"ascend950", "ascend950", Arch::A5},
    {"ascend350", "ascend350", Arch::A5},
    // With no digit after the B, this is of the first generation.
    {"ascend910b", "ascend910"},
    {"ascend910a", "ascend910"},
    {"ascend910proa", "ascend910"},
    {"ascend910prob", "ascend910"},
    {"ascend910premiuma", "ascend910"},
    {"ascend310p1", "ascend310p"},
    {"ascend310p3", "ascend310p"},
    {"ascend310p5", "ascend310p"},
    {"ascend310p7", "ascend310p"},
    {"ascend310p3vir01", "ascend310p"},
    {"ascend310p3vir02", "ascend310p"},
    {"ascend310p3vir04", "ascend310p"},
    {"ascend310p3vir08", "ascend310p"},
    {"ascend310b1", "ascend310b"},
    {"ascend310b2", "ascend310b"},
    {"ascend310b3", "ascend310b"},
    {"ascend310b4", "ascend310b"},
    {"kirinx90", "kirinx90"},
    {"kirin9030", "kirin9030"},
};

} // namespace

const Soc *findSoc(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  const Soc *found = std::ranges::find_if(
      kSocs, [&](const Soc &soc) { return soc.arch == Arch::A5 ? lower.starts_with(soc.name) : lower == soc.name; });
  return found == std::end(kSocs) ? nullptr : found;
}

unsigned cubeCoresOf(const Soc *soc) {
  if (soc && soc->cubeCores != 0)
    return soc->cubeCores;
  return chipOf(soc ? soc->arch.value_or(Arch::A3) : Arch::A3).cubeCores;
}

const char *defaultSocOf(Arch arch) { return arch == Arch::A3 ? "Ascend910B1" : "Ascend950PR_9599"; }

} // namespace pw
