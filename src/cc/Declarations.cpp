#include "cc/Declarations.h"

#include <llvm/ADT/STLExtras.h>

namespace pw::cc {
namespace {

// The last word before the parameters, the initializer, the bases or the body.
std::optional<size_t> nameOf(Tokens tokens) {
  std::optional<size_t> name;
  for (size_t at = 0; at < tokens.size();) {
    const Token &token = tokens[at];
    if (llvm::is_contained<StringRef>({"(", "{", "=", ":", ";"}, token.text))
      break;
    if (takesOperands(token.text))
      ++at;
    else if (token.isWord && token != "final")
      name = at;
    at = token == "<" ? skipAngles(tokens, at) : skipGroup(tokens, at);
  }
  return name;
}

// What a `{` after these tokens adds to the scope; nothing if it opens neither a namespace nor a linkage block.
std::optional<std::string> scopeOpenedBy(Tokens head) {
  if (head.size() == 2 && head[0] == "extern")
    return "";
  if (!head.empty() && head[0] == "inline")
    head = head.drop_front();
  if (head.empty() || head[0] != "namespace")
    return std::nullopt;
  std::string scope;
  for (size_t at = 1; at < head.size(); at = skipGroup(head, at))
    if (head[at].isWord && head[at] != "inline" && !takesOperands(head[at].text))
      scope += head[at].text.str() + "::";
  return scope;
}

} // namespace

bool takesOperands(StringRef word) {
  return llvm::is_contained<StringRef>({"__attribute__", "alignas", "decltype", "__mix__"}, word);
}

std::vector<Declaration> declarationsOf(Tokens tokens) {
  std::vector<Declaration> declarations;
  std::vector<std::string> scopes{"::"};
  for (size_t start = 0, at = 0; at < tokens.size();) {
    const Token &token = tokens[at];
    if (const auto inner = token == "{" ? scopeOpenedBy(tokens.slice(start, at - start)) : std::nullopt) {
      scopes.push_back(scopes.back() + *inner);
      start = ++at;
      continue;
    }
    if (token == "}") {
      scopes.resize(std::max<size_t>(scopes.size() - 1, 1));
      start = ++at;
      continue;
    }
    const size_t end = skipGroup(tokens, at);
    if (token == "{" || token == ";") {
      const Tokens whole = tokens.slice(start, end - start);
      declarations.push_back({.tokens = whole,
                              .scope = scopes.back(),
                              .name = nameOf(whole),
                              .body = token == "{" ? tokens.slice(at, end - at) : Tokens()});
      start = end;
    }
    at = end;
  }
  return declarations;
}

} // namespace pw::cc
