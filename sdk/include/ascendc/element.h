// What `tensor(index)` gives in place of a reference, so that the device sees each read and each write.
#pragma once

#include "ascendc/base.h"
#include "ascendc/library/queues.h"

namespace pw::ascendc {

template <typename T, typename Operand>
class ElementReference;

template <typename T>
inline constexpr bool kIsElementReference = false;
template <typename T, typename Operand>
inline constexpr bool kIsElementReference<ElementReference<T, Operand>> = true;

template <typename T>
T valueOf(T value) {
  return value;
}
template <typename T, typename Operand>
T valueOf(const ElementReference<T, Operand> &element) {
  return element.operator T();
}

template <typename T, typename Operand>
class ElementReference {
  struct Nothing {};
  // C++ would not go through two classes to reach a float.
  using Widened = std::conditional_t<std::is_class_v<T> && std::is_convertible_v<T, float>, float, Nothing>;

public:
  ElementReference(const Operand &tensor, uint64_t index, const Call &call)
      : tensor(tensor), index(index), call(call) {}
  ElementReference(const ElementReference &) = default;

  operator T() const { return sdk::fromBits<T>(load(call, tensor, index)); }
  operator Widened() const { return operator T(); }
  ElementReference &operator=(T value) {
    store(call, tensor, index, bitsOf(value));
    return *this;
  }
  ElementReference &operator=(const ElementReference &other) { return *this = static_cast<T>(other); }
  template <typename Value, typename Owner>
  ElementReference &operator=(const ElementReference<Value, Owner> &other) {
    return *this = static_cast<T>(valueOf(other));
  }

  // The other operand keeps its type, so `integers(0) *= 0.5` halves.
  // clang-format off
#define PW_UPDATE(sign)                                                                                                \
  template <typename Other>                                                                                            \
  ElementReference &operator sign##=(const Other &other) {                                                             \
    return *this = static_cast<T>(valueOf(*this) sign valueOf(other));                                                 \
  }
  PW_UPDATE(+) PW_UPDATE(-) PW_UPDATE(*) PW_UPDATE(/) PW_UPDATE(%)
  PW_UPDATE(&) PW_UPDATE(|) PW_UPDATE(^) PW_UPDATE(<<) PW_UPDATE(>>)
#undef PW_UPDATE
  ElementReference &operator++() { return *this += 1; }
  // clang-format on
  ElementReference &operator--() { return *this -= 1; }
  T operator++(int) { return step(1); }
  T operator--(int) { return step(-1); }

private:
  T step(int by) {
    const T old = *this;
    *this = static_cast<T>(old + by);
    return old;
  }

  Operand tensor;
  uint64_t index;
  Call call;
};

// The built-in operators are ambiguous for a class that converts to the compiler's own half.
#define PW_BINARY(sign)                                                                                                \
  template <typename A, typename B, std::enable_if_t<kIsElementReference<A> || kIsElementReference<B>, int> = 0>       \
  auto operator sign(const A &a, const B &b) {                                                                         \
    return valueOf(a) sign valueOf(b);                                                                                 \
  }
// clang-format off
PW_BINARY(+) PW_BINARY(-) PW_BINARY(*) PW_BINARY(/)
PW_BINARY(==) PW_BINARY(!=) PW_BINARY(<) PW_BINARY(<=) PW_BINARY(>) PW_BINARY(>=)
#undef PW_BINARY

template <typename T, typename Operand>
auto operator-(const ElementReference<T, Operand> &element) { return -valueOf(element); }
// clang-format on

} // namespace pw::ascendc
