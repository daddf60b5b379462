#include "oplib/package/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace pw::oplib {
namespace {

namespace fs = std::filesystem;
namespace json = llvm::json;

constexpr uintmax_t kMostMebibytes = 256;
// The parser recurses.
constexpr int kDeepestNesting = 100;

bool nestsTooDeeply(StringRef text) {
  int depth = 0;
  bool inString = false;
  for (size_t at = 0; at < text.size() && depth <= kDeepestNesting; ++at) {
    const char c = text[at];
    if (c == '"')
      inString = !inString;
    else if (inString)
      at += c == '\\' ? 1 : 0;
    else
      depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
  }
  return depth > kDeepestNesting;
}

std::string describe(const json::Value &value) {
  if (value.getAsObject())
    return "an object";
  if (value.getAsArray())
    return "an array";
  return llvm::formatv("{0}", value);
}

} // namespace

bool isPresent(const Path &path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::vector<Path> entriesOf(const Path &folder) {
  std::error_code absent;
  std::vector<Path> entries;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder, absent))
    // Editors and archivers leave hidden files beside the real ones.
    if (!entry.path().filename().native().starts_with('.'))
      entries.push_back(entry.path());
  llvm::sort(entries);
  return entries;
}

std::unique_ptr<llvm::MemoryBuffer> readBytes(const Path &path, int status) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error)
    throw Failure(status, path.string() + ": " + error.message());
  if (size == 0)
    throw Failure(status, path.string() + ": the file is empty");
  if (size > kMostMebibytes << 20)
    throw Failure(status, path.string() + ": the file is larger than " + llvm::Twine(kMostMebibytes) + " MiB");
  auto buffer = llvm::MemoryBuffer::getFile(path.string(), /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                            /*IsVolatile=*/true);
  if (!buffer)
    throw Failure(status, path.string() + ": " + buffer.getError().message());
  return std::move(*buffer);
}

std::string readText(const Path &path, int status) {
  const std::unique_ptr<llvm::MemoryBuffer> buffer = readBytes(path, status);
  StringRef text = buffer->getBuffer();
  if (text.contains('\0'))
    throw Failure(status, path.string() + ": the file is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  text.consume_front("\xEF\xBB\xBF");
  return text.str();
}

JsonFile::JsonFile(Path path, int status) : path(std::move(path)), status(status) {
  const std::string text = readText(this->path, status);
  if (nestsTooDeeply(text))
    root().fail("nests more than " + llvm::Twine(kDeepestNesting) + " deep");
  if (llvm::Error error = json::parse(text).moveInto(content))
    root().fail("is not valid JSON: " + llvm::toString(std::move(error)));
  if (!content.getAsObject())
    root().fail("must hold an object, not " + describe(content));
}

const json::Value &Field::raw() const {
  static const json::Value nothing = nullptr;
  return value ? *value : nothing;
}

Field Field::operator[](StringRef name) const {
  if (*this && !value->getAsObject())
    expected("an object");
  return {*file, *this ? value->getAsObject()->get(name) : nullptr,
          place.empty() ? name.str() : place + "." + name.str()};
}

std::vector<StringRef> Field::names() const {
  std::vector<StringRef> names;
  if (!*this)
    return names;
  if (!value->getAsObject())
    expected("an object");
  for (const auto &member : *value->getAsObject())
    names.push_back(member.first);
  llvm::sort(names);
  return names;
}

std::vector<Field> Field::items() const {
  std::vector<Field> items;
  if (!*this)
    return items;
  if (!value->getAsArray())
    expected("an array");
  for (const json::Value &item : *value->getAsArray())
    items.push_back({*file, &item, place + "[" + std::to_string(items.size()) + "]"});
  return items;
}

StringRef Field::text() const {
  if (const std::optional<StringRef> text = raw().getAsString())
    return *text;
  expected("a string");
}

std::vector<StringRef> Field::words() const {
  std::vector<StringRef> words;
  for (const StringRef word : llvm::split(textOr(""), ','))
    if (!word.trim().empty())
      words.push_back(word.trim());
  return words;
}

int64_t Field::integer() const {
  if (const std::optional<int64_t> number = raw().getAsInteger())
    return *number;
  expected("a whole number");
}

uint64_t Field::count(uint64_t most) const {
  std::optional<uint64_t> number = raw().getAsUINT64();
  // As in 32.0.
  if (!number && raw().getAsInteger().value_or(-1) >= 0)
    number = integer();
  if (!number || *number > most)
    expected(most == UINT64_MAX ? "a whole number that is not negative" : "from 0 to " + std::to_string(most));
  return *number;
}

void Field::expected(StringRef kind) const {
  fail(value ? "must be " + kind.str() + ", not " + describe(*value) : "is missing");
}

Failure Field::failure(const llvm::Twine &problem, std::optional<int> status) const {
  return {status.value_or(file->status),
          file->path.string() + ": " + (place.empty() ? "the file" : place) + " " + problem};
}

} // namespace pw::oplib
