// The names that C++ text declares and uses, judged by the tokens next to them. Nothing is preprocessed, so a name
// counts whichever branch of an `#if` has it.
#pragma once

#include <llvm/ADT/StringSet.h>

#include <string>
#include <vector>

namespace pw::validate {

struct CppNames {
  explicit CppNames(llvm::StringRef text);

  // Functions, types, macros and constants. An enumerator is `Type::Name`, and also alone unless it is scoped.
  llvm::StringSet<> declared;
  // Those that start with a capital letter, in order. One that follows such a name and `::` is `Type::Name`.
  std::vector<std::string> used;
  // As they stand between the quotes or angle brackets.
  std::vector<std::string> includes;
};

} // namespace pw::validate
