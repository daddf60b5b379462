// `AscendC::Std`, the vendor's subset of the standard library, is the host's own.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

namespace AscendC::Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference,
    std::add_lvalue_reference_t, std::add_pointer, std::add_pointer_t, std::add_rvalue_reference,
    std::add_rvalue_reference_t, std::add_volatile, std::add_volatile_t, std::bool_constant, std::conditional,
    std::conditional_t, std::decay, std::decay_t, std::declval, std::enable_if, std::enable_if_t, std::false_type,
    std::forward, std::forward_as_tuple, std::get, std::index_sequence, std::integer_sequence, std::integral_constant,
    std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_const, std::is_const_v,
    std::is_convertible, std::is_convertible_v, std::is_floating_point, std::is_floating_point_v, std::is_integral,
    std::is_integral_v, std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v, std::is_same,
    std::is_same_v, std::is_void, std::is_void_v, std::make_index_sequence, std::make_tuple, std::move,
    std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_pointer,
    std::remove_pointer_t, std::remove_reference, std::remove_reference_t, std::remove_volatile, std::remove_volatile_t,
    std::tie, std::true_type, std::tuple, std::tuple_element, std::tuple_size, std::tuple_size_v;

template <typename T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;
template <size_t Value>
using Int = integral_constant<size_t, Value>;
template <typename T, typename... Allowed>
inline constexpr bool is_one_of_v = (is_same_v<T, Allowed> || ...);

// Unlike the standard's, these take two types.
template <typename T, typename U>
constexpr T min(const T &a, const U &b) {
  return static_cast<T>(b) < a ? static_cast<T>(b) : a;
}
template <typename T, typename U>
constexpr T max(const T &a, const U &b) {
  return a < static_cast<T>(b) ? static_cast<T>(b) : a;
}
template <typename T, typename U>
constexpr auto ceil_division(const T &a, const U &b) {
  return (a + b - 1) / b;
}
template <typename T, typename U>
constexpr auto ceil_align(const T &a, const U &b) {
  return ceil_division(a, b) * b;
}
template <typename T>
constexpr T abs(T value) {
  return value < T(0) ? static_cast<T>(-value) : value;
}
template <typename T>
T sqrt(T value) {
  return static_cast<T>(__builtin_sqrt(static_cast<double>(value)));
}

} // namespace AscendC::Std
