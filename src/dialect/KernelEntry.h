#pragma once

#include "dialect/Dialect.h"

namespace pw {

inline constexpr std::array<StringRef, 4> kKernelEntryMarks{"pto.entry", "pto.kernel", "hacc.entry", "pto.aicore"};

// Whether the function is marked as one that the host launches.
inline bool isKernelEntry(func::FuncOp function) {
  return llvm::any_of(kKernelEntryMarks, [&](StringRef mark) { return function->hasAttr(mark); });
}

} // namespace pw
