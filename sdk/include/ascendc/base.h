// What every Ascend C header builds on: macros, element types, small helpers and the core's identity.
#pragma once

#include "ascendc/library/core.h"
#include "pipewright/builtins.h"

#ifndef __NPU_ARCH__
#define __NPU_ARCH__ 2201
#endif

#ifdef PIPEWRIGHT_NO_AUTO_SYNC
#define PW_HAS_AUTOMATIC_SYNC false
#else
#define PW_HAS_AUTOMATIC_SYNC true
#endif

// In a function whose last parameter is `PW_HERE`.
#define PW_CALL(api) (::pw::ascendc::Call{api, place, __NPU_ARCH__, PW_HAS_AUTOMATIC_SYNC})

#define GM_ADDR __gm__ uint8_t *
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __sync_alias__
#define __kfc_workspace__
#define __check_sync_alias__
#define ASCENDC_SHAPE(rank, ...) rank, ::std::initializer_list<uint32_t>{__VA_ARGS__}.begin()
#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

// One build of a kernel serves both kinds of core, so these are not constant expressions.
#define ASCEND_IS_AIC (::pw::ascendc::isCubeCore())
#define ASCEND_IS_AIV (!ASCEND_IS_AIC)
#define ASCEND_IS_NOT_AIC (ASCEND_IS_AIV)
#define ASCEND_IS_NOT_AIV (ASCEND_IS_AIC)
// This one is: a source that names it is built for each kind.
#define g_coreType PIPEWRIGHT_CORE_TYPE

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
};
// `pipewright cc` looks for the name in the kernel's body.
#define KERNEL_TASK_TYPE_DEFAULT(type) static_cast<void>(type)

namespace AscendC {

inline constexpr int32_t MIX = 0, AIC = 1, AIV = 2;

// In a tensor, two share a byte, the first in the low half.
struct int4b_t {
  int4b_t() = default;
  constexpr int4b_t(int32_t value) : storage(static_cast<uint8_t>(value & 0xf)) {}
  constexpr operator int8_t() const { return static_cast<int8_t>((storage ^ 8) - 8); }

  uint8_t storage;
};

template <typename T>
struct TensorTrait {
  using LiteType = T;
};

} // namespace AscendC

namespace pw::ascendc {

template <typename T>
struct Primitive {
  using Type = T;
};
template <typename T>
struct Primitive<AscendC::TensorTrait<T>> : Primitive<T> {};

template <typename T>
constexpr Type typeOf() {
  using Plain = std::remove_cv_t<typename Primitive<T>::Type>;
  if constexpr (std::is_same_v<Plain, AscendC::int4b_t>)
    return {bridge::Element::I8, 4};
  else
    return {sdk::elementOf<Plain>(), sizeof(Plain) * 8};
}

template <typename T>
uint64_t bitsOf(const T &value) {
  static_assert(sizeof value <= sizeof(uint64_t), "Ascend C takes scalars of at most 8 bytes");
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

// A first parameter that carries the caller's line, where a pack leaves no room for `PW_HERE`.
struct TextAt {
  TextAt(const char *text, PW_HERE) : text(text), place(place) {}

  const char *text;
  bridge::Place place;
};

} // namespace pw::ascendc

namespace AscendC {

// As the type of a parameter it is not deduced, so a scalar converts to the element type of the tensors beside it.
template <typename T>
using PrimT = typename pw::ascendc::Primitive<T>::Type;

template <typename T>
struct SizeOfBits : std::integral_constant<uint32_t, pw::ascendc::typeOf<T>().bits> {};
template <typename T, typename U>
using IsSameType = std::is_same<T, U>;
template <bool Condition, typename T, typename U>
using Conditional = std::conditional<Condition, T, U>;
using TrueType = std::true_type;
using FalseType = std::false_type;
template <typename...>
struct Tuple {};

template <typename T, typename... Allowed>
constexpr bool SupportType() {
  return (std::is_same_v<T, Allowed> || ...);
}
template <typename T, size_t... Allowed>
constexpr bool SupportBytes() {
  return ((sizeof(T) == Allowed) || ...);
}

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr Hardware GetPhyType(TPosition position) { return pw::ascendc::hardwareOf(position, __NPU_ARCH__); }

inline int64_t GetBlockNum() { return get_block_num(); }
inline int64_t GetSubBlockIdx() { return get_subblockid(); }
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRatio() { return GetSubBlockNum(); }
inline int64_t GetTaskRation() { return GetTaskRatio(); }
// Counts the cores of this kind.
inline int64_t GetBlockIdx() { return (get_block_idx() * GetTaskRatio()) + GetSubBlockIdx(); }
inline int64_t GetSystemCycle() { return pw::ascendc::callCount(); }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
inline void InitSocState(PW_HERE) { pw::ascendc::resetRegisters(PW_CALL("InitSocState")); }

inline void SetSysWorkspace(GM_ADDR workspace) { pw::ascendc::systemWorkspace() = workspace; }
inline void SetSysWorkspaceForce(GM_ADDR workspace) { SetSysWorkspace(workspace); }
inline GM_ADDR GetUserWorkspace(GM_ADDR workspace) { return workspace + RESERVED_WORKSPACE; }

} // namespace AscendC

inline GM_ADDR GetSysWorkSpacePtr() { return pw::ascendc::systemWorkspace(); }
inline void SetSysWorkSpacePtr(GM_ADDR workspace) { AscendC::SetSysWorkspace(workspace); }
