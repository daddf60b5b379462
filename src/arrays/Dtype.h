// NumPy's element types, and which of them hold each of ours.
#pragma once

#include "target/Element.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <optional>

namespace pw {

struct Dtype {
  // NumPy's letter: 'f' float, 'i' signed, 'u' unsigned, 'V' void, and so on.
  char kind = 'V';
  int64_t bytes = 0;
  bool isBigEndian = false;

  // NumPy has no bf16 and no narrower float, so those are unsigned integers of the same size.
  static Dtype of(Element element);
  // From a string such as "<f4".
  static std::optional<Dtype> parse(llvm::StringRef descr);
  // Likewise, with an error unless it holds `element`.
  static llvm::Expected<Dtype> holding(Element element, llvm::StringRef descr);

  bool holds(Element element) const;
  std::string descr() const;
  // Such as "float32".
  std::string name() const;
};

// Such as "float32" or "bf16 (as uint16 or void16)".
std::string describeDtypesOf(Element element);

} // namespace pw
