// The tokens of preprocessed C++, each with the place that the line markers give it.
//
// Macros are expanded, included files are pasted in and comments are gone by then, so only literals can hide text.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <vector>

namespace pw::cc {

using llvm::ArrayRef;
using llvm::StringRef;

struct Token {
  // A part of the preprocessed text. Punctuation is one character, except `::`, `->` and `...`.
  StringRef text;
  // As the marker spells it: escaped, without the quotes.
  StringRef file;
  unsigned line = 0;
  bool isWord = false;
  bool inSystemHeader = false;
  // 1 for a `<` that seems to open a template's list, and -1 for a `>` that may close one.
  int8_t angle = 0;

  bool operator==(StringRef spelling) const { return text == spelling; }
  bool opens() const { return text == "(" || text == "[" || text == "{"; }
  bool closes() const { return text == ")" || text == "]" || text == "}"; }
};

using Tokens = ArrayRef<Token>;

struct Tokenized {
  std::vector<Token> tokens;
  // All that the markers name, with tokens or without.
  llvm::SetVector<StringRef> files;
};

Tokenized tokenize(StringRef text);

// The place after the token at `at` and, if that is a bracket, after its partner. Angle brackets are not brackets.
size_t skipGroup(Tokens tokens, size_t at);
// The place after the `>` that closes the `<` at `at`.
size_t skipAngles(Tokens tokens, size_t at);

// On one line.
std::string spell(Tokens tokens);
// The file's name without the marker's escapes.
std::string pathOf(StringRef markedFile);

// Its message is "FILE:LINE: error: ...".
class SourceError : public llvm::ErrorInfo<SourceError, llvm::StringError> {
public:
  using ErrorInfo::ErrorInfo;
  static inline char ID = 0; // NOLINT(readability-identifier-naming): LLVM looks for this name.
};

llvm::Error errorAt(const Token &token, const llvm::Twine &message);

} // namespace pw::cc
