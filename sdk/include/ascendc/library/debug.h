// The library's side of printing, assertions and scalar conversions.
#pragma once

#include "ascendc/library/operands.h"

#pragma GCC visibility push(default)
namespace pw::ascendc {

// A number, or with `Unsupported` a pointer.
using Printed = bridge::Scalar;

// Each argument is printed as the type that it has, whatever length the format gives. Host code may call it too.
int print(const char *format, std::initializer_list<Printed> arguments);
[[noreturn]] void failAssertion(const Call &call, const char *condition, const char *format,
                                std::initializer_list<Printed> arguments);
[[noreturn]] void trap(const Call &call);

// `shape` may be null.
void dump(const Call &call, const Local &tensor, uint32_t label, uint32_t count, const AscendC::ShapeInfo *shape);
void dump(const Call &call, const Global &tensor, uint32_t label, uint32_t count, const AscendC::ShapeInfo *shape);

uint64_t castScalar(const Call &call, uint64_t bits, Type from, Type to, AscendC::RoundMode mode);

} // namespace pw::ascendc
#pragma GCC visibility pop
