// What the instructions are written with.
//
// Operands are passed as their plain bases, so a call instantiates next to nothing. Template parameters exist because
// kernels spell them out: types are ignored, and values are options, which are told apart by their types.
#pragma once

#include "pto/common/event.hpp"
#include "pto/common/pto_tile.hpp"

namespace pw::sdk {

using AnyTile = const bridge::Tile &;
using AnyTensor = const bridge::Tensor &;

inline pto::RecordEvent issue(bridge::Place place, const char *mnemonic,
                              std::initializer_list<bridge::Operand> operands) {
  bridge::run(place, mnemonic, operands);
  return {place};
}

template <auto... Values>
struct Options {
  // The number of the value that has the type of `otherwise`.
  template <typename T>
  static constexpr int get(T otherwise) {
    int found = static_cast<int>(otherwise);
    ((found = std::is_same_v<decltype(Values), T> ? static_cast<int>(Values) : found), ...);
    return found;
  }
  // The value that is a plain number.
  static constexpr int number(int otherwise = 0) {
    ((otherwise = std::is_integral_v<decltype(Values)> ? static_cast<int>(Values) : otherwise), ...);
    return otherwise;
  }
};

// The instruction set numbers the phases with no gap.
constexpr int phaseIndex(int phase) { return phase == 0 ? 0 : phase - 1; }

} // namespace pw::sdk

#define PW_UNWRAP(...) __VA_ARGS__
#define PW_TYPES_0
#define PW_TYPES_1 typename = void,
#define PW_TYPES_2 PW_TYPES_1 typename = void,
#define PW_TYPES_3 PW_TYPES_2 typename = void,
#define PW_TYPES_4 PW_TYPES_3 typename = void,
#define PW_TYPES_5 PW_TYPES_4 typename = void,
#define PW_TYPES_6 PW_TYPES_5 typename = void,

// The instruction itself: NAME(parameters, events) runs `mnemonic` on the operands that follow. Each of these uses
// `Given` for its options.
#define PW_FUNCTION(given, NAME, parameters, mnemonic, ...)                                                            \
  ::pto::RecordEvent NAME(PW_UNWRAP parameters, PW_EVENTS) {                                                           \
    using Given [[maybe_unused]] = ::pw::sdk::Options<PW_UNWRAP given>;                                                \
    return ::pw::sdk::issue(place, mnemonic, {__VA_ARGS__});                                                           \
  }

// NAME<types>
#define PW_PLAIN(...)                                                                                                  \
  template <typename...>                                                                                               \
  PW_FUNCTION((), __VA_ARGS__)

// NAME<types> and NAME<option, types>
#define PW_OPTION_FIRST(...)                                                                                           \
  PW_PLAIN(__VA_ARGS__)                                                                                                \
  template <auto First, typename...>                                                                                   \
  PW_FUNCTION((First), __VA_ARGS__)

// NAME<so many types, options>
#define PW_OPTIONS_AFTER(types, ...)                                                                                   \
  template <PW_TYPES_##types auto... Rest>                                                                             \
  PW_FUNCTION((Rest...), __VA_ARGS__)

// That, and NAME<option, so many types, options>
#define PW_OPTIONS_AROUND(types, ...)                                                                                  \
  PW_OPTIONS_AFTER(types, __VA_ARGS__)                                                                                 \
  template <auto First, PW_TYPES_##types auto... Rest>                                                                 \
  PW_FUNCTION((First, Rest...), __VA_ARGS__)

namespace pto {
using pw::sdk::AnyTensor;
using pw::sdk::AnyTile;
using AnyNumber = pw::sdk::Number;
} // namespace pto
