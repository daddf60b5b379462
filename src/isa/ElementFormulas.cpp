#include "isa/ElementFormulas.h"

#include <cmath>

namespace pw::isa::formulas {

using std::floating_point;
using std::integral;

// A count past the width, or below zero, shifts every bit out.
constexpr Formula kShiftLeft = [](integral auto a, auto count) { return uint64_t(count) < 64 ? a << count : 0; };
constexpr Formula kShiftRight = [](integral auto a, auto count) {
  return uint64_t(count) < 64 ? a >> count : a >> 63 >> 1;
};
constexpr Formula kAnd = [](integral auto a, auto b) { return a & b; };
constexpr Formula kOr = [](integral auto a, auto b) { return a | b; };
constexpr Formula kExclusiveOr = [](integral auto a, auto b) { return a ^ b; };
constexpr Formula kLeakyRelu = [](floating_point auto a, auto slope) { return a > 0 ? a : a * slope; };
constexpr Formula kAbs = [](auto a) { return a > 0 ? a : 0 - a; };
constexpr Formula kNot = [](integral auto a) { return ~a; };
constexpr Formula kRelu = [](auto a) { return a <= 0 ? 0 : a; };
constexpr Formula kLog = [](floating_point auto a) { return std::log(a); };
constexpr Formula kSqrt = [](floating_point auto a) { return std::sqrt(a); };
constexpr Formula kInverseSqrt = [](floating_point auto a) { return 1 / std::sqrt(a); };
constexpr Formula kAddProduct = [](floating_point auto y, auto x, auto a) { return y + (x * a); };

} // namespace pw::isa::formulas
