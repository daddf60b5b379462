#include "oplib/package/Call.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/Support/MathExtras.h>

#include <charconv>

namespace pw::oplib {
namespace {

std::string textOfValue(bool value) { return value ? "true" : "false"; }
std::string textOfValue(uint8_t value) { return textOfValue(value != 0); }
std::string textOfValue(int64_t value) { return std::to_string(value); }
std::string textOfValue(const std::string &value) { return '"' + value + '"'; }

std::string textOfValue(float value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

template <typename Item>
std::string textOfValue(const std::vector<Item> &items) {
  std::string text;
  for (const Item item : items)
    text += (text.empty() ? "" : ", ") + textOfValue(item);
  return "[" + text + "]";
}

} // namespace

std::optional<int64_t> elementCountOf(llvm::ArrayRef<int64_t> shape) {
  constexpr int64_t kMostElements = int64_t{1} << 48;
  int64_t count = 1;
  for (const int64_t side : shape)
    if (side < 0 || llvm::MulOverflow(count, std::max<int64_t>(side, 1), count) || count > kMostElements)
      return std::nullopt;
  return llvm::is_contained(shape, 0) ? 0 : count;
}

Dims denseStridesOf(llvm::ArrayRef<int64_t> shape) {
  Dims strides(shape.size(), 1);
  for (size_t dimension = shape.size(); dimension > 1; --dimension)
    strides[dimension - 2] = strides[dimension - 1] * shape[dimension - 1];
  return strides;
}

View View::dense(ge::DataType type, llvm::ArrayRef<int64_t> shape) {
  return {.type = type, .shape = Dims(shape), .strides = denseStridesOf(shape), .storageShape = Dims(shape)};
}

int64_t View::elementCount() const { return elementCountOf(shape).value_or(0); }

bool View::isContiguous() const {
  const Dims dense = denseStridesOf(shape);
  return elementCount() == 0 || llvm::all_of(llvm::seq(shape.size()), [&](size_t dimension) {
           return shape[dimension] == 1 || strides[dimension] == dense[dimension];
         });
}

int64_t View::bytesOf(int64_t elements) const { return llvm::divideCeilSigned(elements * factsOf(type)->bits, 8); }

int64_t View::bytesLeft() const {
  // Callers often give no storage shape at all.
  const int64_t stored = elementCountOf(storageShape).value_or(0) - offset;
  return bytesOf(storageShape.empty() ? elementCount() : std::max<int64_t>(stored, 0));
}

Address Tensor::firstElement() const { return {storage.base, storage.bytes + bytesOf(offset)}; }

Operand Operand::list(llvm::ArrayRef<std::optional<Tensor>> members) {
  Operand operand;
  operand.form = Form::List;
  operand.members.assign(members.begin(), members.end());
  return operand;
}

Operand Operand::nullList() {
  Operand operand = list({});
  operand.form = Form::NullList;
  return operand;
}

const Tensor *Operand::firstTensor() const {
  for (const std::optional<Tensor> &member : members)
    if (member)
      return &*member;
  return nullptr;
}

std::string textOf(llvm::ArrayRef<int64_t> shape) { return textOfValue(shape.vec()); }

std::string textOf(const Attribute &attribute) {
  return std::visit([](const auto &value) { return textOfValue(value); }, attribute);
}

} // namespace pw::oplib
