#include "ascendc/core/Api.h"

#include "ascendc/library/core.h"
#include "bridge/CallSites.h"

namespace pw::ascendc {
namespace {

struct Calls {
  int64_t count = 0;
};

struct Workspace {
  uint8_t *system = nullptr;
};

} // namespace

Api::Api(const Call &call) : call(call), current(bridge::CurrentCore::get(call.api)), core(current.core) {
  core.at(bridge::siteAt(call.place, call.api));
  ++state<Calls>().count;
}

Memory Api::memoryOf(const Local &tensor) const { return ascendc::memoryOf(hardwareOf(tensor)); }

Memory memoryOf(Hardware hardware) {
  using enum Memory;
  return std::array{Gm, Vec, Mat, Left, Right, Acc, Bias, Scaling, Gm}.at(static_cast<size_t>(hardware));
}

std::string_view nameOf(TPosition position) {
  static constexpr std::array kNames{"GM",        "A1",   "A2",        "B1",           "B2",     "C1",
                                     "C2",        "CO1",  "CO2",       "VECIN",        "VECOUT", "VECCALC / LCM",
                                     "SPM / SHM", "TSCM", "C2PIPE2GM", "C2PIPE2LOCAL", "MAX"};
  const auto index = static_cast<size_t>(position);
  return index < kNames.size() ? kNames[index] : "UNKNOWN";
}

std::string_view nameOf(Type type) {
  if (type.element == bridge::Element::Unsupported)
    return "a type that is no number";
  return type.bits == 4 ? "int4b_t" : cppNameOf(elementOf(type));
}

Element elementOf(Type type) {
  return type.element == bridge::Element::Unsupported ? Element::U8 : static_cast<Element>(type.element);
}

bool isCubeCore() { return bridge::CurrentCore::get("ASCEND_IS_AIC").core.kind() == CoreKind::Cube; }
int64_t callCount() { return ++bridge::CurrentCore::get("GetSystemCycle").state<Calls>().count; }
uint8_t *&systemWorkspace() { return bridge::CurrentCore::get("the workspace").launch.states.get<Workspace>().system; }

void resetRegisters(const Call &call) { Api(call).registers().reset(); }

} // namespace pw::ascendc
