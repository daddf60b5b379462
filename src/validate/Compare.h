// Holds what a kernel left in a buffer against what it should have left.
#pragma once

#include "arrays/ArrayFile.h"
#include "validate/cases/Case.h"

namespace pw::validate {

struct Expectation {
  // Such as "arg1 (%out)".
  std::string label;
  // Of the buffer. `wanted` may be of another type, as a reference in float64 is.
  Element element = Element::F32;
  Array wanted;
  // Without one: 1e-4 for f32, 1e-2 for f16, one step for bf16, and none for the other types.
  std::optional<Tolerance> tolerance;
};

// An array of `element`, or a `.npy` of other floats for a float, or of other integers for an integer.
Expected<Array> readExpected(const std::string &path, Element element);

int64_t elementCountOf(const Array &array);

// How many elements differ, and the worst one; empty if none does. NaN equals NaN.
std::string describeMismatch(const Expectation &expectation, std::span<const std::byte> found);

} // namespace pw::validate
