#include "oplib/package/BinaryConfig.h"

namespace pw::oplib {
namespace {

constexpr size_t kMostOperands = 32;
constexpr int64_t kAnyRank = -2;
constexpr int64_t kKeysIgnoreAttributes = 0;
constexpr int64_t kKeysAreGiven = 2;

ImplModes setOf(std::initializer_list<ImplMode> modes) {
  ImplModes set;
  for (const ImplMode mode : modes)
    set.set(static_cast<size_t>(mode));
  return set;
}

ImplModes implModesOf(const Field &field, StringRef jsonPath) {
  using enum ImplMode;
  for (const ImplMode mode : {HighPerformance, HighPrecision, SupportOutOfBoundIndex})
    if (jsonPath.contains(nameOf(mode)))
      return setOf({mode});
  const std::vector<StringRef> words = field.words();
  if (words == std::vector<StringRef>{"high_performance", "high_precision", "enable_float_32_execution",
                                      "enable_hi_float_32_execution"})
    return setOf({HighPerformance, HighPrecision, Float32Execution, HiFloat32Execution});
  return setOf({implModeNamed(field.textOr("").trim()).value_or(HighPrecision)});
}

template <typename Value>
Value known(const Field &field, std::optional<Value> value, int status, BinaryEntry &entry) {
  if (!value && !entry.fault)
    entry.fault = field.failure("is \"" + field.text() + "\", which is not known", status);
  return value.value_or(Value{});
}

OperandPattern readOperand(const Field &field, BinaryEntry &entry) {
  if (field.raw().getAsArray()) {
    const std::vector<Field> members = field.items();
    if (members.empty())
      return {.isAbsent = true};
    OperandPattern pattern = readOperand(members.front(), entry);
    pattern.length = members.size();
    return pattern;
  }
  if (!field || field["type"].is("null"))
    return {.isAbsent = true, .isOptional = true};

  const Field kind = field["paramType"];
  if (!llvm::is_contained<StringRef>({"required", "optional", "dynamic"}, kind.textOr("required")))
    kind.fail("must be required, optional or dynamic, not \"" + kind.text() + "\"");
  const Field type = field["dtype"];
  const Field format = field["format"];
  OperandPattern pattern{
      .isOptional = kind.is("optional"),
      .type = known(type, typeNamed(type.text()), ACLNN_ERR_INNER_JSON_DTYPE_INVALID, entry),
      .format = known(format, formatNamed(format.textOr("ND")), ACLNN_ERR_INNER_JSON_FORMAT_INVALID, entry),
      .matchesBySize = field["dtype_match_mode"].is("DtypeByte")};
  const std::vector<Field> sides = field["shape"].items();
  if (field["shape"] && llvm::count_if(sides, [](const Field &side) { return side.integer() == kAnyRank; }) == 0)
    pattern.rank = sides.size();
  return pattern;
}

std::vector<OperandPattern> readOperands(const Field &field, BinaryEntry &entry) {
  const std::vector<Field> items = field.items();
  if (items.size() > kMostOperands)
    field.fail("has " + llvm::Twine(items.size()) + " items; the most is " + llvm::Twine(kMostOperands));
  std::vector<OperandPattern> patterns;
  patterns.reserve(items.size());
  for (const Field &item : items)
    patterns.push_back(readOperand(item, entry));
  return patterns;
}

AttributePattern readAttribute(const Field &field) {
  const Field value = field["value"];
  AttributePattern pattern{field["name"].text().str()};
  if (!value.isWritten())
    value.fail("is missing");
  const llvm::json::Array *list = value.raw().getAsArray();
  if (!value.is("ALL") && !(list && list->empty()))
    pattern.value = value.raw();
  return pattern;
}

Path kernelJsonOf(StringRef given, const Path &kernelFolder, StringRef group) {
  const auto [soc, rest] = given.split('/');
  if (group.empty() || rest.split('/').first == group)
    return kernelFolder / given.str();
  return kernelFolder / soc.str() / group.str() / rest.str();
}

SimplifiedKey readSimplifiedKey(const Field &field) {
  StringRef text = field.text().split('/').second;
  unsigned deterministic = 0;
  unsigned mode = 0;
  if (!text.consume_front("d=") || text.consumeInteger(10, deterministic) || !text.consume_front(",p=") ||
      text.consumeInteger(10, mode) || mode >= kImplModeCount || !(text.consume_front("/") || text.empty()))
    field.fail("must have the form Op/d=0,p=1/..., not \"" + field.text() + "\"", ACLNN_ERR_INNER_OP_FILE_INVALID);
  return {deterministic != 0, static_cast<ImplMode>(mode), text.rtrim('/').str()};
}

} // namespace

ImplMode settleImplMode(ImplMode requested, ImplModes offered) {
  for (const ImplMode mode : {requested, ImplMode::HighPrecision, ImplMode::HighPerformance, ImplMode::Default})
    if (offered.test(static_cast<size_t>(mode)))
      return mode;
  return ImplMode::HighPerformance;
}

std::string SimplifiedKey::textFor(StringRef operatorName) const {
  return llvm::formatv("{0}/d={1},p={2}/{3}", operatorName, static_cast<int>(isDeterministic), static_cast<int>(mode),
                       rest);
}

std::vector<SimplifiedKey> readSimplifiedKeys(const Field &field) {
  std::vector<SimplifiedKey> keys;
  for (const Field &key : field.raw().getAsArray() ? field.items() : std::vector{field})
    keys.push_back(readSimplifiedKey(key));
  if (keys.empty())
    field.fail("has no key", ACLNN_ERR_INNER_OP_FILE_INVALID);
  return keys;
}

BinaryConfig readBinaryConfig(const Path &path, const Path &kernelFolder, StringRef group) {
  const JsonFile file(path, ACLNN_ERR_INNER);
  if (!file["binList"])
    file["binList"].fail("is missing, so this is no binary config");
  BinaryConfig config{.path = path, .matchesAttributes = false};
  const std::vector<Field> items = file["binList"].items();
  for (const auto &[index, item] : llvm::enumerate(items)) {
    const Field modeField = item["simplifiedKeyMode"];
    const std::optional<int64_t> keyMode = modeField ? std::optional(modeField.integer()) : std::nullopt;
    config.matchesAttributes |= keyMode != kKeysIgnoreAttributes;
    const StringRef jsonPath = item["binInfo"]["jsonFilePath"].textOr("");
    if (!jsonPath.ends_with(".json"))
      continue;

    BinaryEntry entry{.index = index, .kernelJson = kernelJsonOf(jsonPath, kernelFolder, group)};
    entry.inputs = readOperands(item["inputs"], entry);
    entry.outputs = readOperands(item["outputs"], entry);
    for (const Field &attribute : item["attrs"].items())
      entry.attributes.push_back(readAttribute(attribute));
    if (const Field deterministic = item["deterministic"]; deterministic.is("true") || deterministic.is("false"))
      entry.isDeterministic = deterministic.is("true");
    entry.modes = {item["optionalInputMode"].is("gen_placeholder"), item["dynamicParamMode"].is("folded_with_desc")};
    entry.matchesOptionalInputs = item["matchesOptionalInputs"].raw().getAsBoolean().value_or(false);
    if (keyMode == kKeysAreGiven)
      entry.keys = readSimplifiedKeys(item["simplifiedKey"]);
    for (const SimplifiedKey &key : entry.keys)
      entry.implModes |= setOf({key.mode});
    if (entry.keys.empty())
      entry.implModes = implModesOf(item["implMode"], jsonPath);
    config.entries.push_back(std::move(entry));
  }
  return config;
}

} // namespace pw::oplib
