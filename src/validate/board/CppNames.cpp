#include "validate/board/CppNames.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::validate {
namespace {

using llvm::StringRef;

bool isWordLetter(char letter) { return llvm::isAlnum(letter) || letter == '_'; }
bool isName(StringRef token) { return !token.empty() && isWordLetter(token.front()) && !llvm::isDigit(token.front()); }
bool isCapitalized(StringRef token) { return !token.empty() && llvm::isUpper(token.front()); }

size_t literalLength(StringRef text) {
  size_t end = 1;
  while (end < text.size() && text[end] != text.front() && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

// Without comments, literals and directives. Of a `#define` the first two words stay.
std::vector<StringRef> tokensOf(StringRef text, std::vector<std::string> &includes) {
  std::vector<StringRef> tokens;
  while (!(text = text.ltrim()).empty()) {
    if (text.consume_front("//")) {
      text = text.split('\n').second;
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
    } else if (text.starts_with('"') || text.starts_with('\'')) {
      text = text.substr(literalLength(text));
    } else if (text.consume_front("#")) {
      StringRef line = text.ltrim().split('\n').first;
      if (line.consume_front("include"))
        includes.push_back(line.ltrim(" \t\"<").take_until([](char each) { return each == '"' || each == '>'; }).str());
      else if (line.consume_front("define"))
        tokens.insert(tokens.end(), {"#define", line.ltrim().take_while(isWordLetter), ";"});
      do
        std::tie(line, text) = text.split('\n');
      while (line.rtrim().ends_with('\\'));
    } else {
      const size_t length = text.starts_with("::") ? 2 : std::max<size_t>(text.take_while(isWordLetter).size(), 1);
      tokens.push_back(text.take_front(length));
      text = text.drop_front(length);
    }
  }
  return tokens;
}

bool declares(StringRef before, StringRef after) {
  if (llvm::is_contained<StringRef>({"#define", "struct", "class", "enum", "union", "using", "typename"}, before))
    return after != "::";
  const bool followsType = before == ">" || before == "&" || before == "*" ||
                           (isName(before) && !llvm::is_contained<StringRef>({"return", "else", "do", "case"}, before));
  return followsType && (after == "(" || after == "=" || after == ";" || after == "[");
}

} // namespace

CppNames::CppNames(StringRef text) {
  const std::vector<StringRef> tokens = tokensOf(text, includes);
  const auto tokenAt = [&](size_t at) { return at < tokens.size() ? tokens[at] : ""; };
  // From `enum` to the end of its list.
  std::optional<StringRef> enumeration;
  bool isScoped = false;
  for (const auto [at, token] : llvm::enumerate(tokens)) {
    const StringRef before = tokenAt(at - 1);
    if (token == "enum") {
      isScoped = tokenAt(at + 1) == "class";
      enumeration = tokenAt(at + (isScoped ? 2 : 1));
    } else if (token == "}" || (token == ";" && tokenAt(at - 2) != "#define")) {
      enumeration.reset();
    }
    if (!isName(token))
      continue;
    if (enumeration && (before == "{" || before == ",")) {
      if (!isScoped)
        declared.insert(token);
      declared.insert((*enumeration + "::" + token).str());
    } else if (declares(before, tokenAt(at + 1))) {
      declared.insert(token);
    } else if (before == "::" && isCapitalized(tokenAt(at - 2))) {
      used.push_back((tokenAt(at - 2) + "::" + token).str());
    } else if (isCapitalized(token)) {
      used.push_back(token.str());
    }
  }
}

} // namespace pw::validate
