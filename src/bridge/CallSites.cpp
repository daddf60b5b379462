#include "bridge/CallSites.h"

#include "bridge/Builtins.h"

#include <map>
#include <mutex>
#include <set>
#include <string>

namespace pw::bridge {

static const CallSite &intern(Place place, std::string_view mnemonic) {
  struct Known {
    std::mutex mutex;
    std::set<std::string> texts;
    std::map<std::tuple<unsigned, std::string_view, std::string_view>, CallSite> sites;
  };
  // Streams may still run while the process exits.
  static Known &known = *new Known;
  const std::scoped_lock lock(known.mutex);
  if (const auto found = known.sites.find({place.line, mnemonic, place.file}); found != known.sites.end())
    return found->second;
  const std::string_view file = *known.texts.emplace(place.file).first;
  const std::string_view name = *known.texts.emplace(mnemonic).first;
  const isa::Instruction *builtin = findBuiltin(name);
  return known.sites[{place.line, name, file}] = {{.file = file, .line = place.line, .instruction = name},
                                                  builtin ? builtin : isa::findInstruction(name)};
}

// Every instruction asks, so each thread remembers the last few hundred answers.
const CallSite &callSiteAt(Place place, std::string_view mnemonic) {
  thread_local std::array<const CallSite *, 509> recent{};
  const CallSite *&known = recent[(place.line + reinterpret_cast<uintptr_t>(mnemonic.data())) % recent.size()];
  if (!known || known->site.line != place.line || known->site.instruction != mnemonic || known->site.file != place.file)
    known = &intern(place, mnemonic);
  return *known;
}

} // namespace pw::bridge
