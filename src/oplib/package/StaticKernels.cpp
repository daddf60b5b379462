#include "oplib/package/StaticKernels.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::oplib {
namespace {

std::string hexOf(uint64_t bits) { return llvm::utohexstr(bits, /*LowerCase=*/true); }
std::string hexOf(int64_t value) { return hexOf(static_cast<uint64_t>(value)); }
std::string hexOf(uint8_t value) { return hexOf(uint64_t{value}); }
std::string hexOf(bool value) { return value ? "1" : "0"; }
std::string hexOf(float value) { return hexOf(uint64_t{std::bit_cast<uint32_t>(value)}); }
std::string hexOf(const std::string &text) {
  return llvm::toHex(std::string(text.rbegin(), text.rend()), /*LowerCase=*/true);
}
template <typename Item>
std::string hexOf(const std::vector<Item> &items) {
  return "[" + llvm::join(llvm::map_range(items, [](Item item) { return hexOf(item); }), ",") + "]";
}

std::string valuesOf(const Tensor &tensor) {
  const size_t size = tensor.bytesOf(1);
  std::vector<uint64_t> values(tensor.hostBytes->size() / size);
  for (const auto [index, value] : llvm::enumerate(values))
    std::memcpy(&value, tensor.hostBytes->data() + (index * size), std::min(size, sizeof value));
  return hexOf(values);
}

std::string partOf(const Operand &operand) {
  const Tensor *first = operand.firstTensor();
  if (!first)
    return "_";
  std::string part = std::to_string(first->type) + "," + std::to_string(first->format);
  for (const std::optional<Tensor> &member : operand.members)
    if (member)
      part += llvm::formatv(",({0:$[,]})", llvm::iterator_range(member->layoutShape()));
  return part;
}

} // namespace

StaticKernels::StaticKernels(const Field &index, const Path &folder) {
  for (const Field &input : index["valueDependIndex"].items())
    valueInputs.push_back(input.count());
  for (const Field &item : index["staticList"].items()) {
    Entry &entry = entries.emplace_back(readSimplifiedKeys(item["simplifiedKey"]));
    entry.kernelJson = (folder / item["binPath"].text().str()).replace_extension(".json");
    if (const Field platform = item["platformInfo"]; platform["cubeCoreCnt"] || platform["vectorCoreCnt"])
      entry.cores = CoreCounts{static_cast<int64_t>(platform["cubeCoreCnt"].count()),
                               static_cast<int64_t>(platform["vectorCoreCnt"].count())};
    for (const SimplifiedKey &key : entry.keys)
      offeredModes.set(static_cast<size_t>(key.mode));
  }
}

std::optional<SimplifiedKey> StaticKernels::keyOf(const Call &call) const {
  std::vector<std::string> parts;
  for (const Operand &operand : llvm::concat<const Operand>(call.inputs, call.outputs))
    parts.push_back(partOf(operand));
  for (const uint64_t index : valueInputs) {
    const Tensor *tensor = index < call.inputs.size() ? call.inputs[index].firstTensor() : nullptr;
    if (tensor && !tensor->hostBytes)
      return std::nullopt;
    if (tensor)
      parts[index] += "," + valuesOf(*tensor);
  }
  for (const Attribute &attribute : call.attributes)
    parts.push_back(std::visit([](const auto &value) { return hexOf(value); }, attribute));
  return SimplifiedKey{call.isDeterministic, settleImplMode(call.implMode, offeredModes),
                       StringRef(llvm::join(parts, "/")).rtrim('/').str()};
}

std::optional<Path> StaticKernels::find(const Call &call, CoreCounts cores) const {
  if (const std::optional<SimplifiedKey> key = empty() ? std::nullopt : keyOf(call))
    for (const Entry &entry : entries)
      if (entry.cores.value_or(cores) == cores && llvm::is_contained(entry.keys, *key))
        return entry.kernelJson;
  return std::nullopt;
}

} // namespace pw::oplib
