#include "oplib/package/Selector.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::oplib {
namespace {

namespace json = llvm::json;

constexpr size_t kNearestShown = 3;

// Lists are told apart by their length alone.
bool areAlike(const json::Value &a, const json::Value &b) {
  return a.getAsArray() && b.getAsArray() ? a.getAsArray()->size() == b.getAsArray()->size() : a == b;
}

bool fits(bool given, const json::Value &wanted) {
  return wanted.getAsBoolean() == given || wanted.getAsInteger() == static_cast<int64_t>(given);
}
bool fits(int64_t given, const json::Value &wanted) {
  return wanted.getAsInteger() == given || (wanted.getAsBoolean() && *wanted.getAsBoolean() == (given != 0));
}
bool fits(float given, const json::Value &wanted) {
  return wanted.getAsNumber() && static_cast<float>(*wanted.getAsNumber()) == given;
}
bool fits(const std::string &given, const json::Value &wanted) { return wanted.getAsString() == StringRef(given); }
template <typename Item>
bool fits(const std::vector<Item> &given, const json::Value &wanted) {
  return wanted.getAsArray() && wanted.getAsArray()->size() == given.size();
}

std::string textOfOperand(ge::DataType type, ge::Format format, std::optional<size_t> length) {
  return (length ? std::to_string(*length) + " x " : "") + nameOf(type) + " " + nameOf(format);
}

std::string textOfOperand(const Operand &operand) {
  const Tensor *tensor = operand.firstTensor();
  const bool isList = operand.form == Operand::Form::List;
  return tensor ? textOfOperand(tensor->type, tensor->format,
                                isList ? std::optional(operand.members.size()) : std::nullopt)
                : "null";
}

std::string textOfOperand(const OperandPattern &pattern) {
  return pattern.isAbsent ? "null"
                          : textOfOperand(pattern.type, pattern.format, pattern.length) +
                                (pattern.rank ? " of rank " + std::to_string(*pattern.rank) : "");
}

template <typename Item>
std::string signatureOf(const std::vector<Item> &inputs, const std::vector<Item> &outputs) {
  const auto list = [](const std::vector<Item> &items) {
    return llvm::join(llvm::map_range(items, [](const Item &item) { return textOfOperand(item); }), ", ");
  };
  return "(" + list(inputs) + ") -> (" + list(outputs) + ")";
}

std::string numbersOf(const Call &call) {
  std::vector<std::string> parts;
  for (const Operand &operand : llvm::concat<const Operand>(call.inputs, call.outputs))
    if (const Tensor *tensor = operand.firstTensor())
      parts.push_back(std::to_string(tensor->type) + "," + std::to_string(tensor->format));
  return llvm::join(parts, "/");
}

} // namespace

// Counts the ways in which one entry differs from a call.
class Selector::Comparison {
public:
  Comparison(const Selector &selector, const BinaryEntry &entry, const Call &call, const SimplifiedKey &key)
      : entry(entry) {
    if (!entry.keys.empty()) {
      differences =
          std::ranges::min(llvm::map_range(entry.keys, [&](const auto &each) { return distance(each, key); }));
      return;
    }
    note(entry.fault.has_value());
    note(entry.isDeterministic.value_or(key.isDeterministic) != key.isDeterministic);
    note(!entry.implModes.test(static_cast<size_t>(key.mode)));
    compare(call.inputs, entry.inputs, selector.inputs, entry.modes.hasPlaceholders);
    compare(call.outputs, entry.outputs, selector.outputs, /*hasPlaceholders=*/false);
    for (const auto &[index, pattern] : llvm::enumerate(entry.attributes))
      if (selector.attributeCounts[index] && !pattern.value.getAsNull())
        note(index >= call.attributes.size() ||
             !std::visit([&](const auto &given) { return fits(given, pattern.value); }, call.attributes[index]));
  }

  size_t differences = 0;

private:
  void note(bool differs) { differences += differs ? 1 : 0; }

  static size_t distance(const SimplifiedKey &a, const SimplifiedKey &b) {
    return StringRef(a.textFor("")).edit_distance(b.textFor(""));
  }

  // Null tensors add nothing to a key, so those that remain are compared in order.
  void compare(ArrayRef<Operand> operands, ArrayRef<OperandPattern> patterns, ArrayRef<Position> positions,
               bool hasPlaceholders) {
    const auto isPlaceholder = [&](size_t at) {
      return hasPlaceholders && at < patterns.size() && patterns[at].isOptional;
    };
    llvm::SmallVector<size_t> given;
    llvm::SmallVector<size_t> wanted;
    for (size_t at = 0; at < operands.size(); ++at) {
      if (!operands[at].firstTensor())
        continue;
      if (!isPlaceholder(at))
        given.push_back(at);
      else if (entry.matchesOptionalInputs)
        compare(operands[at], patterns[at], positions[at]);
    }
    for (size_t at = 0; at < patterns.size(); ++at)
      if (!patterns[at].isAbsent && !isPlaceholder(at))
        wanted.push_back(at);
    differences += std::max(given.size(), wanted.size()) - std::min(given.size(), wanted.size());
    for (const auto [operand, pattern] : llvm::zip(given, wanted))
      compare(operands[operand], patterns[pattern], positions[pattern]);
  }

  void compare(const Operand &operand, const OperandPattern &pattern, const Position &position) {
    const Tensor &tensor = *operand.firstTensor();
    const TypeFacts *wanted = factsOf(pattern.type);
    note(position.matchesBySize ? !wanted || factsOf(tensor.type)->bits != wanted->bits : tensor.type != pattern.type);
    note((llvm::is_contained(position.formats, tensor.format) ? tensor.format : ge::FORMAT_ND) != pattern.format);
    note(position.ranksCount && pattern.rank && *pattern.rank != tensor.layoutShape().size());
    const bool isList = operand.form == Operand::Form::List;
    note(isList != pattern.length.has_value() ||
         (isList && !entry.modes.foldsLists && *pattern.length != operand.members.size()));
  }

  const BinaryEntry &entry;
};

std::vector<Selector::Position> Selector::survey(const BinaryConfig &config,
                                                 std::vector<OperandPattern> BinaryEntry::*side) {
  std::vector<Position> positions;
  // The first rank at each position, until an entry takes any.
  std::vector<std::optional<size_t>> firstRanks;
  for (const BinaryEntry &entry : config.entries) {
    positions.resize(std::max(positions.size(), (entry.*side).size()));
    firstRanks.resize(positions.size());
    for (const auto &[pattern, position, firstRank] : llvm::zip(entry.*side, positions, firstRanks)) {
      if (pattern.isAbsent || entry.fault)
        continue;
      if (position.formats.empty() || !pattern.rank)
        firstRank = pattern.rank;
      position.ranksCount |= firstRank && firstRank != pattern.rank;
      position.matchesBySize |= pattern.matchesBySize;
      if (!llvm::is_contained(position.formats, pattern.format))
        position.formats.push_back(pattern.format);
    }
  }
  return positions;
}

Selector::Selector(BinaryConfig given)
    : config(std::move(given)), inputs(survey(config, &BinaryEntry::inputs)),
      outputs(survey(config, &BinaryEntry::outputs)) {
  std::vector<const json::Value *> firstValues;
  for (const BinaryEntry &entry : config.entries) {
    if (!entry.fault)
      offeredModes |= entry.implModes;
    for (const auto &[index, pattern] : llvm::enumerate(entry.attributes)) {
      const json::Value &value = pattern.value;
      if (index == firstValues.size()) {
        firstValues.push_back(&value);
        attributeCounts.push_back(false);
      }
      if (config.matchesAttributes &&
          (value.getAsBoolean() || value.getAsString() || !areAlike(value, *firstValues[index])))
        attributeCounts[index] = true;
    }
  }
}

bool Selector::usesSimplifiedKeys() const {
  return llvm::any_of(config.entries, [](const BinaryEntry &entry) { return !entry.keys.empty(); });
}

SimplifiedKey Selector::keyOf(const Call &call, const std::optional<std::string> &keyRest) const {
  SimplifiedKey key{call.isDeterministic, settleImplMode(call.implMode, offeredModes)};
  if (usesSimplifiedKeys())
    key.rest = keyRest ? *keyRest : numbersOf(call);
  return key;
}

const BinaryEntry &Selector::select(const Call &call, const std::optional<std::string> &keyRest) const {
  const SimplifiedKey key = keyOf(call, keyRest);
  std::vector<std::pair<size_t, const BinaryEntry *>> misses;
  for (const BinaryEntry &entry : config.entries) {
    const size_t differences = Comparison(*this, entry, call, key).differences;
    if (differences == 0)
      return entry;
    misses.emplace_back(differences, &entry);
  }
  llvm::sort(misses);
  std::string message = config.path.string() + ": no binary of " + call.operatorName + " serves this call\n" +
                        "  wanted:  " + describe(call, keyRest);
  for (const auto &miss : ArrayRef(misses).take_front(kNearestShown))
    message += "\n  nearest: " + describe(*miss.second, call.operatorName);
  throw Failure(ACLNN_ERR_INNER, message);
}

std::string Selector::describe(const Call &call, const std::optional<std::string> &keyRest) const {
  const SimplifiedKey key = keyOf(call, keyRest);
  if (usesSimplifiedKeys())
    return key.textFor(call.operatorName);
  std::string text = signatureOf(call.inputs, call.outputs);
  if (!config.entries.empty())
    for (const auto &[pattern, value] : llvm::zip(config.entries.front().attributes, call.attributes))
      text += ", " + pattern.name + "=" + textOf(value);
  return text + ", " + nameOf(key.mode).str() + (key.isDeterministic ? ", deterministic" : "");
}

std::string Selector::describe(const BinaryEntry &entry, StringRef operatorName) const {
  const std::string place = "binList[" + std::to_string(entry.index) + "] ";
  if (!entry.keys.empty())
    return place +
           llvm::join(llvm::map_range(entry.keys, [&](const auto &key) { return key.textFor(operatorName); }), " or ");
  if (entry.fault)
    return place + "serves no call: " + entry.fault->what();
  std::string text = place + signatureOf(entry.inputs, entry.outputs);
  for (const auto &[index, pattern] : llvm::enumerate(entry.attributes))
    if (attributeCounts[index] && !pattern.value.getAsNull())
      text += llvm::formatv(", {0}={1}", pattern.name, pattern.value);
  llvm::ListSeparator separator(" or ");
  text += ", ";
  for (unsigned mode = 0; mode < kImplModeCount; ++mode)
    if (entry.implModes.test(mode))
      text += StringRef(separator).str() + nameOf(static_cast<ImplMode>(mode)).str();
  if (entry.isDeterministic)
    text += *entry.isDeterministic ? ", deterministic" : ", not deterministic";
  return text;
}

} // namespace pw::oplib
