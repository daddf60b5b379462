// The debug checks of the API. An error ends the launch, and a warning lets the call go on.
#pragma once

#include "ascendc/core/Api.h"
#include "ascendc/library/checks.h"

#include <span>

namespace pw::ascendc {

// `form` narrows it down: "for int8_t".
[[noreturn]] void reportNotSupported(const Api &api, std::string_view form = {});
// Says whether it is.
bool warnIfZero(const Api &api, std::string_view parameter, bool isZero);

// Without `positions`, the message lists all that lie in the allowed memories.
void checkPosition(const Api &api, const NamedLocal &operand, std::initializer_list<Hardware> allowed,
                   std::string_view positions = {});
void checkAlignment(const Api &api, const NamedLocal &operand, int64_t bytes = kBlockBytes);
void checkRange(const Api &api, std::string_view parameter, Wide value, Wide low, Wide high);
void checkElement(const Api &api, Type type, ElementSet allowed);

// For lanes of `type`. These two do nothing on a cube core.
void checkMask(const Api &api, const Lanes &lanes, Type type);
void checkRepeats(const Api &api, int64_t repeats);
void checkCount(const Api &api, std::string_view parameter, int32_t count);
// The count, or the mask and then the repeats.
void checkLanes(const Api &api, const Lanes &lanes, Type type);

void checkInUb(const Api &api, const NamedLocal &operand);
// All in UB, and then all aligned to a block.
void checkVectorOperands(const Api &api, std::span<const NamedLocal> operands);
inline void checkVectorOperands(const Api &api, std::initializer_list<NamedLocal> operands) {
  checkVectorOperands(api, std::span(operands));
}

} // namespace pw::ascendc
