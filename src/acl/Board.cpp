#include "acl/Board.h"

#include "acl/Findings.h"
#include "target/Soc.h"

#include <atomic>

namespace pw::acl {
namespace {

std::atomic<const char *> preferredSoc = nullptr;

Board settle() {
  preferBoardFor(Arch::A3);
  Board chosen{.soc = settings().soc.empty() ? preferredSoc.load() : settings().soc};
  const Soc *soc = findSoc(chosen.soc);
  chosen.arch = soc ? soc->arch : std::nullopt;
  if (!chosen.arch)
    report({FindingKind::Unsupported, Severity::Warning,
            text({"the virtual NPU has no model of the SoC '", chosen.soc,
                  "', so each kernel runs on the chip that it was built for"})});
  const unsigned cube = cubeCoresOf(soc);
  chosen.cores = settings().cores.value_or(CoreCounts{cube, 2 * cube});
  return chosen;
}

} // namespace

const Board &board() {
  static const Board &chosen = *new Board(settle());
  return chosen;
}

void preferBoardFor(Arch arch) {
  const char *none = nullptr;
  preferredSoc.compare_exchange_strong(none, defaultSocOf(arch));
}

} // namespace pw::acl
