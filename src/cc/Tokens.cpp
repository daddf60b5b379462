#include "cc/Tokens.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::cc {
namespace {

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c); }

// Each of these gives the length of the token that `text` starts with.

size_t quotedLength(StringRef text) {
  size_t end = 1;
  while (end < text.size() && text[end] != text.front() && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return end < text.size() && text[end] != '\n' ? end + 1 : std::min(end, text.size());
}

size_t rawStringLength(StringRef text) {
  const std::string closer = ')' + text.slice(1, text.find('(')).str() + '"';
  const size_t end = text.find(closer);
  return end == StringRef::npos ? text.size() : end + closer.size();
}

// A digit separator must not start a character literal.
size_t numberLength(StringRef text) {
  return text.take_while([](char c) { return isWordCharacter(c) || c == '.' || c == '\''; }).size();
}

size_t tokenLength(StringRef text) {
  if (llvm::isDigit(text.front()))
    return numberLength(text);
  if (text.front() == '"' || text.front() == '\'')
    return quotedLength(text);
  if (const StringRef word = text.take_while(isWordCharacter); !word.empty()) {
    const StringRef rest = text.substr(word.size());
    const bool isRaw = rest.starts_with("\"") && llvm::is_contained<StringRef>({"R", "LR", "uR", "UR", "u8R"}, word);
    return word.size() + (isRaw ? rawStringLength(rest) : 0);
  }
  if (text.starts_with("..."))
    return 3;
  return text.starts_with("::") || text.starts_with("->") ? 2 : 1;
}

// `# 12 "file" 1 3` numbers the next line, and flag 3 marks a system header. Other directives change nothing.
void followMarker(StringRef directive, Token &place) {
  unsigned line = 0;
  directive = directive.drop_front().ltrim();
  if (directive.consumeInteger(10, line) || !directive.consume_front(" ") || !directive.starts_with("\""))
    return;
  const size_t length = quotedLength(directive);
  place.file = directive.slice(1, length - 1);
  place.line = line - 1;
  place.inSystemHeader = directive.substr(length).contains('3');
}

// Without types, a `<` after any name is taken for a bracket, unless that name is a value in the template's own list.
void markAngles(llvm::MutableArrayRef<Token> tokens) {
  llvm::SmallVector<StringRef> values;
  bool isInTemplateHead = false;
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    Token &token = tokens[at];
    const Token &before = tokens[at - 1];
    const Token &after = tokens[at + 1];
    const auto joins = [&](StringRef next) { return after == next && token.text.end() == after.text.begin(); };
    if (token == "<") {
      token.angle = before.isWord && !joins("<") && !joins("=") && !llvm::is_contained(values, before.text) ? 1 : 0;
      isInTemplateHead |= before == "template";
    } else if (token == ">") {
      token.angle = joins("=") ? 0 : -1;
    } else if (token == ";" || token == "{") {
      isInTemplateHead = false;
      values.clear();
    } else if (isInTemplateHead && token.isWord && before.isWord && before != "class" && before != "typename" &&
               (after == "," || after == "=")) {
      values.push_back(token.text);
    }
  }
}

} // namespace

Tokenized tokenize(StringRef text) {
  Tokenized result;
  Token place{.line = 1};
  bool startsLine = true;
  while (!text.empty()) {
    size_t length = 1;
    if (text.front() == '\n') {
      ++place.line;
      startsLine = true;
    } else if (startsLine && text.front() == '#') {
      length = std::min(text.find('\n'), text.size());
      followMarker(text.take_front(length), place);
      result.files.insert(place.file);
    } else if (!llvm::isSpace(text.front())) {
      length = tokenLength(text);
      place.text = text.take_front(length);
      place.isWord = isWordCharacter(text.front()) && !llvm::isDigit(text.front()) && place.text.back() != '"';
      result.tokens.push_back(place);
      place.line += place.text.count('\n');
      startsLine = false;
    }
    text = text.drop_front(length);
  }
  markAngles(result.tokens);
  return result;
}

size_t skipGroup(Tokens tokens, size_t at) {
  for (int depth = 0; at < tokens.size();) {
    depth += static_cast<int>(tokens[at].opens()) - static_cast<int>(tokens[at].closes());
    ++at;
    if (depth <= 0)
      break;
  }
  return at;
}

size_t skipAngles(Tokens tokens, size_t at) {
  for (int depth = 0; at < tokens.size();) {
    depth += tokens[at].angle;
    at = skipGroup(tokens, at);
    if (depth <= 0)
      break;
  }
  return at;
}

std::string spell(Tokens tokens) {
  std::string text;
  const char *end = nullptr;
  for (const Token &token : tokens) {
    if (end && end != token.text.begin())
      text += ' ';
    text += token.text;
    end = token.text.end();
  }
  return text;
}

std::string pathOf(StringRef markedFile) {
  std::string path;
  while (!markedFile.empty()) {
    unsigned code = 0;
    const bool isOctal = markedFile.consume_front("\\") && !markedFile.take_front(3).getAsInteger(8, code);
    path += isOctal ? std::string(1, static_cast<char>(code)) : markedFile.take_front(1).str();
    markedFile = markedFile.substr(isOctal ? 3 : 1);
  }
  return path;
}

llvm::Error errorAt(const Token &token, const llvm::Twine &message) {
  return llvm::make_error<SourceError>(pathOf(token.file) + ":" + llvm::Twine(token.line) + ": error: " + message,
                                       llvm::inconvertibleErrorCode());
}

} // namespace pw::cc
