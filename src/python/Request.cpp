#include "python/Request.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::python {

namespace json = llvm::json;

void refuseIf(llvm::Error error, const Twine &about) {
  if (error)
    throw Refusal{(about + llvm::toString(std::move(error))).str()};
}

const json::Value *Fields::find(StringRef key) const {
  const json::Value *value = object.get(key);
  return value && !value->getAsNull() ? value : nullptr;
}

void Fields::refuse(StringRef key, const Twine &wanted) const {
  throw Refusal{llvm::formatv("{0} is {1}, not {2}", key, wanted.str(), *find(key))};
}

bool Fields::flag(StringRef key, bool byDefault) const {
  const std::optional<bool> value = has(key) ? object.getBoolean(key) : byDefault;
  if (!value)
    refuse(key, "True or False");
  return *value;
}

StringRef Fields::text(StringRef key) const {
  const std::optional<StringRef> value = has(key) ? object.getString(key) : "";
  if (!value)
    refuse(key, "a string");
  return *value;
}

uint64_t Fields::number(StringRef key, uint64_t least, uint64_t most, uint64_t byDefault) const {
  if (!has(key))
    return byDefault;
  std::optional<uint64_t> value = find(key)->getAsUINT64();
  // Such as 1e9.
  if (const std::optional<int64_t> whole = find(key)->getAsInteger(); whole >= 0)
    value = *whole;
  if (!value || *value < least || *value > most)
    refuse(key, "an integer from " + Twine(least) + " to " + Twine(most));
  return *value;
}

size_t Fields::indexIn(ArrayRef<StringRef> words, StringRef key) const {
  const auto *word = llvm::find(words, object.getString(key));
  if (word == words.end())
    refuse(key, '"' + llvm::join(words.drop_back(), "\", \"") + "\" or \"" + words.back() + "\"");
  return word - words.begin();
}

ArrayRef<json::Value> Fields::list(StringRef key) const {
  const json::Array *values = object.getArray(key);
  return values ? ArrayRef(values->data(), values->size()) : ArrayRef<json::Value>();
}

std::span<const std::byte> Fields::bytes() const {
  return {std::bit_cast<const std::byte *>(number("address", 0, UINTPTR_MAX, 0)), number("size", 0, SIZE_MAX, 0)};
}

PipelineOptions pipelineOptionsOf(const Fields &request) {
  PipelineOptions options;
  options.arch =
      request.choice<std::optional<Arch>>("arch", {{"a2", Arch::A3}, {"a3", Arch::A3}, {"a5", Arch::A5}}, options.arch);
  options.level = request.number("level", 1, 3, options.level);
  options.infersLevel = !request.has("level");
  options.largestFirst = request.flag("largest_first", options.largestFirst);
  options.legalize.infersLayouts = request.flag("infer_layouts", options.legalize.infersLayouts);
  SyncOptions &sync = options.sync;
  sync.mode = request.choice("sync",
                             {{"as-written", SyncMode::AsWritten},
                              {"auto", SyncMode::Automatic},
                              {"buffer-ids", SyncMode::BufferIds},
                              {"barriers", SyncMode::BarrierEverywhere}},
                             sync.mode);
  sync.eventIds = request.number("event_ids", 1, kEventIdCount, sync.eventIds);
  sync.trustLongVectorOps = request.flag("trust_long_vector_ops", sync.trustLongVectorOps);
  return options;
}

} // namespace pw::python
