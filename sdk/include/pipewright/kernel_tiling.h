// How a kernel reads what its tiling function left. `pipewright op build` includes this before every kernel.
#pragma once

#include <cstdint>

#pragma GCC visibility push(default)
namespace pipewright {

// The entry point of each key sets it, on each core.
uint64_t &tilingKey();
// For kernels that have no such entry point.
void setDefaultTilingKey(uint64_t key);

// `pipewright op build` finds the keys of a kernel by these calls.
inline bool isTilingKey(uint64_t key) { return tilingKey() == key; }

// Stops the launch, as a fault, if the bytes are not among its arguments.
void readTiling(void *destination, const void *tiling, uint64_t bytes, const char *file = __builtin_FILE(),
                unsigned line = __builtin_LINE());

} // namespace pipewright
#pragma GCC visibility pop

#define TILING_KEY_IS(key) ::pipewright::isTilingKey(key)
#define TILING_KEY_VAR ::pipewright::tilingKey()

#define REGISTER_TILING_DEFAULT(Struct) using PipewrightTilingData [[maybe_unused]] = Struct
// GET_TILING_DATA_WITH_STRUCT names the struct of such a key, so there is nothing to keep.
#define REGISTER_TILING_FOR_TILINGKEY(condition, Struct) static_assert(sizeof(Struct) > 0)

#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling)                                                              \
  Struct name;                                                                                                         \
  ::pipewright::readTiling(&name, tiling, sizeof name)
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(PipewrightTilingData, name, tiling)
#define GET_TILING_DATA_MEMBER(Struct, member, name, tiling)                                                           \
  GET_TILING_DATA_WITH_STRUCT(Struct, name##OfAll, tiling);                                                            \
  auto &name = name##OfAll.member
