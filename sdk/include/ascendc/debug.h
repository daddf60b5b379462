// printf, assertions and dumps of tensors.
#pragma once

#include "ascendc/library/debug.h"
#include "ascendc/tensor.h"

#include <cassert>

namespace pw::ascendc {

template <typename T>
Printed printed(const T &value) {
  if constexpr (std::is_pointer_v<std::decay_t<T>> || std::is_null_pointer_v<T>)
    return {bridge::Element::Unsupported, reinterpret_cast<uintptr_t>(static_cast<std::decay_t<const T>>(value))};
  else if constexpr (sdk::kIsNumber<T>)
    return sdk::Number(value);
  else if constexpr (std::is_floating_point_v<T>)
    return sdk::Number(static_cast<double>(value));
  else
    return sdk::Number(static_cast<int64_t>(value));
}
template <typename T, typename Operand>
Printed printed(const ElementReference<T, Operand> &element) {
  return printed(static_cast<T>(element));
}

// Whether C's printf can take it.
template <typename T>
inline constexpr bool kIsPlain = !std::is_class_v<T> && sdk::elementOf<std::decay_t<T>>() != bridge::Element::F16;

template <typename... Arguments>
[[noreturn]] void failAssertion(TextAt condition, const char *format = "", const Arguments &...arguments) {
  const bridge::Place place = condition.place;
  failAssertion(PW_CALL("assert"), condition.text, format, {printed(arguments)...});
}

} // namespace pw::ascendc

// Kernels call it with and without the namespace. The two templates never both apply.
template <typename... Arguments, std::enable_if_t<!(pw::ascendc::kIsPlain<Arguments> && ...), int> = 0>
int printf(const char *format, const Arguments &...arguments) {
  return pw::ascendc::print(format, {pw::ascendc::printed(arguments)...});
}

namespace AscendC {

using ::printf;
template <typename... Arguments, std::enable_if_t<(pw::ascendc::kIsPlain<Arguments> && ...), long> = 0>
int printf(const char *format, const Arguments &...arguments) {
  return pw::ascendc::print(format, {pw::ascendc::printed(arguments)...});
}
template <typename... Arguments>
void PRINTF(const char *format, const Arguments &...arguments) {
  pw::ascendc::print(format, {pw::ascendc::printed(arguments)...});
}

[[noreturn]] inline void Trap(PW_HERE) { pw::ascendc::trap(PW_CALL("Trap")); }

template <template <typename> class Tensor, typename T>
void DumpTensor(const Tensor<T> &tensor, uint32_t label, uint32_t count, PW_HERE) {
  pw::ascendc::dump(PW_CALL("DumpTensor"), tensor.operand(), label, count, nullptr);
}
template <template <typename> class Tensor, typename T>
void DumpTensor(const Tensor<T> &tensor, uint32_t label, uint32_t count, const ShapeInfo &shape, PW_HERE) {
  pw::ascendc::dump(PW_CALL("DumpTensor"), tensor.operand(), label, count, &shape);
}
template <template <typename> class Tensor, typename T>
void DumpAccChkPoint(const Tensor<T> &tensor, uint32_t label, uint32_t offset, uint32_t count, PW_HERE) {
  pw::ascendc::dump(PW_CALL("DumpAccChkPoint"), tensor[offset].operand(), label, count, nullptr);
}

inline void PrintTimeStamp(uint32_t label) {
  PRINTF("descId is %u, after %d calls of block %d\n", label, GetSystemCycle(), GetBlockIdx());
}
// The timing model covers the whole kernel.
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

} // namespace AscendC

// A format and its arguments may follow the condition.
#define ascendc_assert(condition, ...)                                                                                 \
  (static_cast<bool>(condition) ? void() : ::pw::ascendc::failAssertion(#condition, ##__VA_ARGS__))
// As with the vendor's headers, `assert` takes them too, until <cassert> is included again.
#ifndef NDEBUG
#undef assert
#define assert ascendc_assert
#endif
#ifndef ASSERT
#define ASSERT(condition) ascendc_assert(condition)
#endif
#define ASCENDC_ASSERT(condition, ...) ascendc_assert(condition)
#define ASCENDC_DEBUG_ASSERT(condition, ...) ascendc_assert(condition)
