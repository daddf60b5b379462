// The debug checks of the API, for the headers that offer them by name. docs/ascendc.md has their rules.
#pragma once

#include "ascendc/library/operands.h"

#pragma GCC visibility push(default)
namespace pw::ascendc {

struct NamedLocal {
  const char *name;
  Local tensor;
};

// An integer of up to 64 bits, signed or not.
__extension__ using Wide = __int128;

// "is not supported on this device".
[[noreturn]] void reportNotSupported(const Call &call);
void warnIfZero(const Call &call, const char *parameter, bool isZero);
// `positions` says which are allowed; without it, the memories do.
void checkPosition(const Call &call, const NamedLocal &operand, std::initializer_list<Hardware> allowed,
                   const char *positions);
void checkAlignment(const Call &call, const char *operand, Hardware memory, uint64_t address, uint32_t bytes);
void checkRange(const Call &call, const char *parameter, Wide value, Wide low, Wide high);
[[noreturn]] void reportRangeOfNonInteger(const Call &call, const char *parameter);
void checkMask(const Call &call, const Lanes &lanes, Type type);
void checkRepeats(const Call &call, uint8_t repeats);
void checkCount(const Call &call, const char *parameter, int32_t count);
void checkVectorOperands(const Call &call, std::initializer_list<NamedLocal> operands);
bool isCounterMode(const Call &call);

} // namespace pw::ascendc
#pragma GCC visibility pop
