// Gives an operator its tiling functions without a definition, for a package whose JSON files are written by other
// means.
//
//   IMPL_OP_OPTILING(Sort).Tiling(tileSort).TilingParse<SortCompileInfo>(parseSort);
#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"

#pragma GCC visibility push(default)
namespace gert {

using TilingFunction = ge::graphStatus (*)(TilingContext *);
using TilingParseFunction = ge::graphStatus (*)(TilingParseContext *);
// Writes the end of a simplified key: at most 255 characters and a null.
using SimplifiedKeyFunction = ge::graphStatus (*)(TilingContext *, char *key);

class OpImplRegister {
public:
  explicit OpImplRegister(const char *operatorName);

  OpImplRegister &Tiling(TilingFunction function, size_t mostBytes = 0);
  OpImplRegister &GenSimplifiedKey(SimplifiedKeyFunction function);
  template <typename CompileInfo>
  OpImplRegister &TilingParse(TilingParseFunction function) {
    return parseWith(
        function, []() -> void * { return new CompileInfo(); },
        [](void *info) { delete static_cast<CompileInfo *>(info); });
  }

private:
  OpImplRegister &parseWith(TilingParseFunction function, void *(*create)(), void (*destroy)(void *));

  void *record;
};

} // namespace gert
#pragma GCC visibility pop

#define PW_OP_JOIN_(a, b) a##b
#define PW_OP_UNIQUE_(a, b) PW_OP_JOIN_(a, b)
#define IMPL_OP_OPTILING(name)                                                                                         \
  [[maybe_unused]] static const ::gert::OpImplRegister PW_OP_UNIQUE_(pipewrightTiling, __COUNTER__) =                  \
      ::gert::OpImplRegister(#name)
#define IMPL_OP(name) IMPL_OP_OPTILING(name)
