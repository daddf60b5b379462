#include "validate/cases/Case.h"

#include "arrays/ArrayFile.h"
#include "arrays/Dtype.h"
#include "device/Limits.h"
#include "interp/Ranks.h"

#include <llvm/ADT/StringExtras.h>

#include <charconv>
#include <filesystem>

namespace pw::validate {
namespace {

namespace json = llvm::json;

// As `run` reads it back, with nothing lost.
std::optional<std::string> scalarTextOf(const json::Value &value) {
  if (const std::optional<StringRef> text = value.getAsString())
    return text->str();
  if (const std::optional<bool> truth = value.getAsBoolean())
    return *truth ? "1" : "0";
  const std::optional<double> real = value.getAsNumber();
  if (!real)
    return std::nullopt;
  if (*real == 0 && std::signbit(*real))
    return "-0";
  if (const std::optional<uint64_t> whole = value.getAsUINT64())
    return std::to_string(*whole);
  if (const std::optional<int64_t> whole = value.getAsInteger())
    return std::to_string(*whole);
  std::array<char, 32> digits{};
  return std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), *real).ptr);
}

// Reads the fields of one object. The case keeps the first fault, so readers need not stop at one.
class Fields {
public:
  Fields(const json::Object &object, std::string prefix, Case &read)
      : object(object), prefix(std::move(prefix)), read(read) {}

  void refuse(StringRef key, const Twine &message) {
    if (read.fault.empty())
      read.fault = llvm::toString(errorAt(read.path, prefix + key + " " + message));
  }

  // Null counts as absent.
  const json::Value *find(StringRef key) {
    known.push_back(key);
    const json::Value *value = object.get(key);
    return value && !value->getAsNull() ? value : nullptr;
  }

  template <typename Convert>
  std::invoke_result_t<Convert, const json::Value &> get(StringRef key, const Twine &wanted, Convert convert) {
    const json::Value *value = find(key);
    if (!value)
      return {};
    auto converted = convert(*value);
    constexpr size_t kMostShown = 60;
    if (!converted)
      refuse(key, "must be " + wanted + ", not " + llvm::formatv("{0}", *value).str().substr(0, kMostShown));
    return converted;
  }

  std::optional<std::string> text(StringRef key) {
    return get(key, "a string that is not empty", [](const json::Value &value) {
      const StringRef text = value.getAsString().value_or("");
      return text.empty() || text.contains('\0') ? std::nullopt : std::optional(text.str());
    });
  }

  std::optional<uint64_t> whole(StringRef key, uint64_t least, uint64_t most) {
    return get(key, "a whole number from " + Twine(least) + " to " + Twine(most), [&](const json::Value &value) {
      uint64_t number = 0;
      const bool fits =
          llvm::to_integer(scalarTextOf(value).value_or(""), number, 10) && least <= number && number <= most;
      return fits ? std::optional(number) : std::nullopt;
    });
  }

  std::optional<double> amount(StringRef key) {
    return get(key, "a number, 0 or more", [](const json::Value &value) {
      const double number = value.getAsNumber().value_or(-1);
      return number >= 0 && std::isfinite(number) ? std::optional(number) : std::nullopt;
    });
  }

  // A list, or one string with the items apart.
  std::optional<std::vector<std::string>> words(StringRef key, const Twine &wanted) {
    return get(key, wanted, [](const json::Value &value) -> std::optional<std::vector<std::string>> {
      std::vector<std::string> words;
      if (const std::optional<StringRef> line = value.getAsString()) {
        SmallVector<StringRef> parts;
        llvm::SplitString(*line, parts);
        return std::vector<std::string>(parts.begin(), parts.end());
      }
      if (!value.getAsArray())
        return std::nullopt;
      for (const json::Value &item : *value.getAsArray()) {
        const std::optional<std::string> word = scalarTextOf(item);
        if (!word)
          return std::nullopt;
        words.push_back(*word);
      }
      return words;
    });
  }

  std::string besideCase(const std::string &path) const {
    return (std::filesystem::path(read.path).parent_path() / path).string();
  }

  std::string arrayPath(StringRef key) {
    const std::optional<std::string> path = text(key);
    if (path && !isArrayFileName(*path))
      refuse(key, "must name a .npy or .bin file, not '" + *path + "'");
    return path ? besideCase(*path) : "";
  }

  // Comes last. A misspelt key would pass with less compared than its author thinks, so it is a fault.
  void judgeOtherKeys() {
    for (const json::Object::value_type *field : json::sortedElements(object)) {
      const StringRef key = field->first;
      if (llvm::is_contained(known, key) || key == "description" || key.starts_with("_"))
        continue;
      const auto *meant =
          llvm::find_if(known, [&](StringRef each) { return key.edit_distance_insensitive(each) <= each.size() / 3; });
      if (meant != known.end())
        refuse(key, "is not a key of a case; did you mean '" + *meant + "'?");
      else
        read.warnings.push_back((kCaseFile + ": " + prefix + key + " is not a key of a case, and is ignored").str());
    }
  }

private:
  const json::Object &object;
  std::string prefix;
  Case &read;
  SmallVector<StringRef> known;
};

Argument readArgument(Fields &fields, size_t position) {
  Argument argument{.key = fields.text("name").value_or(std::to_string(position)),
                    .value = fields.arrayPath("file"),
                    .expected = fields.arrayPath("expected")};
  if (const std::optional<std::string> value = fields.get("value", "a number or a string", scalarTextOf)) {
    if (!argument.value.empty())
      fields.refuse("value", "and 'file' exclude each other");
    argument.value = isArrayFileName(*value) ? fields.besideCase(*value) : *value;
  }
  const std::optional<double> absolute = fields.amount("atol");
  const std::optional<double> relative = fields.amount("rtol");
  if (absolute || relative)
    argument.tolerance = Tolerance{absolute.value_or(0), relative.value_or(0)};
  argument.element =
      fields.get("dtype", R"(an element type such as "bf16" or "float32")",
                 [](const json::Value &value) { return elementNamed(value.getAsString().value_or("")); });
  fields.judgeOtherKeys();
  return argument;
}

void readFields(const json::Object &object, Case &read) {
  Fields fields(object, "", read);
  read.kernel = fields.besideCase(fields.text("kernel").value_or("kernel.pto"));
  read.flags = fields.words("flags", "a list of strings");
  read.entry = fields.text("entry").value_or("");
  read.blocks = fields.whole("block_dim", 1, device::kMaxBlocks).value_or(1);
  read.ranks = fields.whole("ranks", 1, interp::kMaxRanks);
  read.scalars = llvm::join(fields.words("scalars", "a list of numbers").value_or(std::vector<std::string>()), ",");
  read.seed = fields.whole("seed", 0, UINT64_MAX).value_or(0);
  read.timeLimit = fields.amount("timeout");
  read.skip = fields.text("skip");
  if (const json::Array *items =
          fields.get("args", "a list", [](const json::Value &value) { return value.getAsArray(); }))
    for (const auto [position, item] : llvm::enumerate(*items)) {
      const std::string place = llvm::formatv("args[{0}]", position);
      if (const json::Object *argument = item.getAsObject()) {
        Fields own(*argument, place + ".", read);
        read.arguments.push_back(readArgument(own, position));
      } else if (!item.getAsNull()) {
        fields.refuse(place, R"(must be an object such as {"file": "x.npy"} or {"value": 4})");
      }
    }
  fields.judgeOtherKeys();
}

} // namespace

std::vector<std::string> Case::inputs() const {
  std::vector<std::string> files{path, kernel};
  for (const Argument &argument : arguments)
    for (const std::string &file : {argument.value, argument.expected})
      if (isArrayFileName(file))
        for (unsigned rank = 0; rank < ranks.value_or(1); ++rank)
          files.push_back(interp::withRank(file, rank));
  return files;
}

Case readCase(const std::string &path) {
  Case read{.path = path};
  Expected<json::Value> value = readJson(path);
  if (!value)
    read.fault = llvm::toString(value.takeError());
  else if (const json::Object *object = value->getAsObject())
    readFields(*object, read);
  else
    read.fault = llvm::toString(errorAt(path, R"(a case must be an object such as {"kernel": "kernel.pto"})"));
  return read;
}

std::optional<Element> elementNamed(StringRef name) {
  if (name == "bfloat16")
    return Element::BF16;
  // NumPy's own types come first, so "uint16" is not taken for bf16.
  for (unsigned index = 0; index < kElementCount; ++index)
    if (const auto element = static_cast<Element>(index);
        name == StringRef(nameOf(element)) || name == Dtype::of(element).name())
      return element;
  return std::nullopt;
}

} // namespace pw::validate
