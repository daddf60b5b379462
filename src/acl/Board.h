// The SoC that the process has. It is settled when it is first asked for.
#pragma once

#include "acl/Settings.h"

namespace pw::acl {

struct Board {
  std::string soc;
  // Empty for a SoC that has no model of its own. A kernel then runs on the chip that it was built for.
  std::optional<Arch> arch;
  CoreCounts cores;
};

const Board &board();

// Unless PIPEWRIGHT_SOC or an earlier kernel has chosen, or the board is settled.
void preferBoardFor(Arch arch);

} // namespace pw::acl
