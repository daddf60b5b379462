// The places in C++ sources that have run an instruction. Findings and timelines point to them, so they are never
// freed, and they own their text, since a shared object may be unloaded.
#pragma once

#include "device/Site.h"
#include "isa/Registry.h"
#include "pipewright/bridge.h"

namespace pw::bridge {

struct CallSite {
  device::Site site;
  // Null if there is none of that name.
  const isa::Instruction *instruction;
};

// Safe from several threads.
const CallSite &callSiteAt(Place place, std::string_view mnemonic);
inline const device::Site &siteAt(Place place, std::string_view name) { return callSiteAt(place, name).site; }

} // namespace pw::bridge
