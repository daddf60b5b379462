// Cuts a translation unit into its declarations at namespace scope, by brackets alone.
#pragma once

#include "cc/Tokens.h"

namespace pw::cc {

struct Declaration {
  Tokens head() const { return tokens.drop_back(body.size()); }

  Tokens tokens;
  // The namespaces around it, as in `::a::b::`.
  std::string scope;
  // The place of the name that it seems to declare.
  std::optional<size_t> name;
  // With its braces; empty unless it defines a function, a class or an enumeration.
  Tokens body;
};

std::vector<Declaration> declarationsOf(Tokens tokens);

// Whether the word takes parentheses that are no parameter list, as `__attribute__` does.
bool takesOperands(StringRef word);

} // namespace pw::cc
