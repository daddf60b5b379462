// Reading the files of a package. Every failure names the file and, in JSON, the field.
#pragma once

#include "oplib/package/Failure.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>

namespace pw::oplib {

using llvm::ArrayRef;
using llvm::StringRef;
using Path = std::filesystem::path;

bool isPresent(const Path &path);
// Sorted; empty if there is no such folder.
std::vector<Path> entriesOf(const Path &folder);

// These fail with `status`, also on an empty file.
std::unique_ptr<llvm::MemoryBuffer> readBytes(const Path &path, int status);
// Without its byte-order mark.
std::string readText(const Path &path, int status);

// A place in a JSON file, where there may be nothing. Asking for a value of another type than is there fails.
class Field {
public:
  // Null counts as absent.
  explicit operator bool() const { return value && !value->getAsNull(); }
  bool isWritten() const { return value != nullptr; }
  const llvm::json::Value &raw() const;

  // An absent field has no members and no items.
  Field operator[](StringRef name) const;
  std::vector<StringRef> names() const;
  std::vector<Field> items() const;

  StringRef text() const;
  StringRef textOr(StringRef absent) const { return *this ? text() : absent; }
  // The words of a text, between its commas.
  std::vector<StringRef> words() const;
  int64_t integer() const;
  uint64_t count(uint64_t most = UINT64_MAX) const;
  // For the fields that the format lets be anything.
  bool is(StringRef word) const { return raw().getAsString() == word; }
  bool isOne() const { return raw().getAsInteger() == 1 || is("1"); }

  // With the file's status, unless one is given.
  Failure failure(const llvm::Twine &problem, std::optional<int> status = std::nullopt) const;
  [[noreturn]] void fail(const llvm::Twine &problem, std::optional<int> status = std::nullopt) const {
    throw failure(problem, status);
  }

private:
  friend class JsonFile;
  Field(const class JsonFile &file, const llvm::json::Value *value, std::string place)
      : file(&file), value(value), place(std::move(place)) {}
  [[noreturn]] void expected(StringRef kind) const;

  const JsonFile *file;
  const llvm::json::Value *value;
  std::string place;
};

// A file that holds one JSON object.
class JsonFile {
public:
  JsonFile(Path path, int status);

  Field operator[](StringRef name) const { return root()[name]; }
  Field root() const { return {*this, &content, ""}; }

  const Path path;
  const int status;

private:
  llvm::json::Value content = nullptr;
};

} // namespace pw::oplib
