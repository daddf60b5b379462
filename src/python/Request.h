// What python/pipewright asks for: a JSON object whose fields are named as its keyword arguments are. Texts and arrays
// stay in Python's memory, and the request gives their addresses.
#pragma once

#include "cli/Pipeline.h"

#include <llvm/Support/JSON.h>

#include <span>

namespace pw::python {

// Becomes a ValueError. All that reads a request may throw it.
struct Refusal {
  std::string message;
};

void refuseIf(llvm::Error error, const Twine &about = "");

// A field that is null or absent takes its default.
class Fields {
public:
  explicit Fields(const llvm::json::Value &object) : object(*object.getAsObject()) {}

  bool has(StringRef key) const { return find(key) != nullptr; }
  bool flag(StringRef key, bool byDefault = false) const;
  StringRef text(StringRef key) const;
  uint64_t number(StringRef key, uint64_t least, uint64_t most, uint64_t byDefault) const;
  template <typename T>
  T choice(StringRef key, std::initializer_list<std::pair<StringRef, T>> choices, T byDefault) const {
    const auto words = llvm::to_vector(llvm::make_first_range(choices));
    return has(key) ? choices.begin()[indexIn(words, key)].second : byDefault;
  }
  ArrayRef<llvm::json::Value> list(StringRef key) const;
  Fields nested(StringRef key) const { return Fields(*find(key)); }
  // Of an array, from its fields "address" and "size".
  std::span<const std::byte> bytes() const;

private:
  const llvm::json::Value *find(StringRef key) const;
  size_t indexIn(ArrayRef<StringRef> words, StringRef key) const;
  [[noreturn]] void refuse(StringRef key, const Twine &wanted) const;

  const llvm::json::Object &object;
};

PipelineOptions pipelineOptionsOf(const Fields &request);

} // namespace pw::python
