// Which functions a launch starts, and on which cores.
#pragma once

#include "dialect/Dialect.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>

namespace pw::interp {

// What each kind of core runs: one function, the same one or a pair. Null for a kind that takes no part.
struct Entry {
  func::FuncOp cube;
  func::FuncOp vector;

  // Each once.
  SmallVector<func::FuncOp, 2> functions() const;
  // NAME for the pair NAME_aic and NAME_aiv, and otherwise that of the first function.
  StringRef name() const;
};

// The functions with a body, in nested modules too.
llvm::StringMap<func::FuncOp> definitionsOf(ModuleOp module);

// Each kernel once, by name.
SmallVector<Entry> findEntries(ModuleOp module);

// Without a name, the module must have one kernel. NAME, NAME_aic and NAME_aiv all name the pair of the last two.
llvm::Expected<Entry> findEntry(ModuleOp module, StringRef name);

} // namespace pw::interp
