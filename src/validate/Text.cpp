#include "validate/Text.h"

#include "cli/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>

namespace pw::validate {
namespace {

constexpr size_t kMaxTableBytes = 256 << 20;
constexpr size_t kMaxJsonBytes = 1 << 20;
// LLVM's parser recurses.
constexpr size_t kMaxJsonNesting = 50;

// 0 if the text starts with none.
size_t printableCharacterBytes(StringRef text) {
  const llvm::UTF8 *next = text.bytes_begin();
  llvm::UTF32 code = 0;
  if (llvm::convertUTF8Sequence(&next, text.bytes_end(), &code, llvm::strictConversion) != llvm::conversionOK)
    return 0;
  const bool isControl = code < ' ' || (code >= 0x7F && code < 0xA0);
  const bool isBannedFromXml = code == 0xFFFE || code == 0xFFFF;
  return isControl || isBannedFromXml ? 0 : next - text.bytes_begin();
}

std::string escapeAllBut(StringRef kept, StringRef text) {
  std::string escaped;
  while (!text.empty()) {
    const size_t bytes = kept.contains(text.front()) ? 1 : printableCharacterBytes(text);
    escaped += bytes > 0 ? text.take_front(bytes).str() : "\\x" + llvm::toHex(text.take_front(), /*LowerCase=*/true);
    text = text.drop_front(std::max<size_t>(bytes, 1));
  }
  return escaped;
}

Expected<std::string> readUtf8(const std::string &path, size_t limit) {
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  if (Error error = readText(path, limit).moveInto(buffer))
    return errorAt(path, llvm::toString(std::move(error)));
  const StringRef text = buffer->getBuffer();
  if (text.size() > limit)
    return errorAt(path, "the file has more than " + Twine(limit >> 20) + " MiB");
  size_t offset = text.find('\0');
  if (offset != StringRef::npos || !llvm::json::isUTF8(text, &offset))
    return errorAt(path + ":" + Twine(text.take_front(offset).count('\n') + 1),
                   text[offset] == 0 ? "this is not UTF-8 text: it has a NUL byte, as UTF-16 has"
                                     : "this is not UTF-8 text; save it as that");
  return text.str();
}

// What LLVM's parser would crash on or pass in silence; empty if there is nothing.
std::string faultOfStructure(StringRef json) {
  // For each open bracket.
  std::vector<llvm::StringSet<>> keys;
  for (size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '[' || json[at] == '{')
      keys.emplace_back();
    else if ((json[at] == ']' || json[at] == '}') && !keys.empty())
      keys.pop_back();
    if (keys.size() > kMaxJsonNesting)
      return "brackets are nested more than " + std::to_string(kMaxJsonNesting) + " deep";
    if (json[at] != '"')
      continue;
    const size_t start = ++at;
    while (at < json.size() && json[at] != '"')
      at += json[at] == '\\' ? 2 : 1;
    const StringRef text = json.slice(start, at);
    if (!keys.empty() && json.substr(at + 1).ltrim().starts_with(':') && !keys.back().insert(text).second)
      return "the key '" + text.str() + "' is there twice";
  }
  return "";
}

} // namespace

std::string printable(StringRef text) { return escapeAllBut("", text); }
std::string printableLines(StringRef text) { return escapeAllBut("\n\t", text); }

std::string shellWord(StringRef text) {
  if (!text.empty() &&
      llvm::all_of(text, [](char each) { return llvm::isAlnum(each) || StringRef("%+,-./:=@_").contains(each); }))
    return text.str();
  return "'" + llvm::join(llvm::split(text, '\''), R"('\'')") + "'";
}

std::string countOf(size_t count, StringRef noun) {
  return (Twine(count) + " " + noun + (count == 1 ? "" : "s")).str();
}

std::string fillIn(StringRef form, const llvm::StringMap<std::string> &parts) {
  std::string text;
  while (!form.empty()) {
    const auto [fixed, marked] = form.split("{{");
    const auto [name, rest] = marked.split("}}");
    text += fixed.str() + parts.lookup(name);
    form = rest;
  }
  return text;
}

Error errorAt(const Twine &place, const Twine &message) {
  return llvm::createStringError(place + ": error: " + message);
}

Expected<std::vector<std::string>> readLines(const std::string &path) {
  Expected<std::string> text = readUtf8(path, kMaxTableBytes);
  if (!text)
    return text.takeError();
  std::vector<std::string> lines;
  for (const StringRef piece : llvm::split(*text, '\n'))
    for (const StringRef line : llvm::split(piece.rtrim('\r'), '\r'))
      lines.push_back(line.str());
  return lines;
}

Expected<llvm::json::Value> readJson(const std::string &path) {
  // Opening a pipe would wait for its writer.
  if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_regular_file(path))
    return errorAt(path, "this is not a regular file");
  Expected<std::string> text = readUtf8(path, kMaxJsonBytes);
  if (!text)
    return text.takeError();
  if (StringRef(*text).trim().empty())
    return errorAt(path, "the file is empty");
  if (const std::string fault = faultOfStructure(*text); !fault.empty())
    return errorAt(path, fault);
  Expected<llvm::json::Value> value = llvm::json::parse(*text);
  if (value)
    return value;
  const std::string message = llvm::toString(value.takeError());
  llvm::SmallVector<StringRef> parts;
  if (!llvm::Regex(R"(^\[([0-9]+:[0-9]+), byte=[0-9]+\]: (.*)$)").match(message, &parts))
    return errorAt(path, message);
  // Python writes these.
  const bool hasBareSpecials = llvm::Regex("[:,[][[:space:]]*(NaN|-?Infinity)").match(*text);
  return errorAt(path + ":" + parts[1],
                 "this is not JSON: " + parts[2] +
                     (hasBareSpecials ? "; put NaN and Infinity in quotes, as \"nan\" and \"inf\"" : ""));
}

} // namespace pw::validate
