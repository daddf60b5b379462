// What pto-isa has and the virtual NPU lacks. A use of one does not compile, and says so.
#pragma once

namespace pw::sdk {
template <typename...>
inline constexpr bool kNever = false;
} // namespace pw::sdk

#define PW_ABSENT(NAME)                                                                                                \
  template <typename... Operands>                                                                                      \
  void NAME(Operands &&...) {                                                                                          \
    static_assert(pw::sdk::kNever<Operands...>, "the virtual NPU has no " #NAME);                                      \
  }

PW_ABSENT(copy_matrix_cc_to_gm)

namespace pto {

PW_ABSENT(TADDC)
PW_ABSENT(TADDSC)
PW_ABSENT(TDEINTERLEAVE)
PW_ABSENT(TINTERLEAVE)
PW_ABSENT(TSUBC)
PW_ABSENT(TSUBSC)

} // namespace pto

#undef PW_ABSENT
