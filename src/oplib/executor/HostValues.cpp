#include "oplib/executor/HostValues.h"

#include <llvm/ADT/StringExtras.h>

#include <charconv>

namespace pw::oplib {
namespace {

constexpr std::pair<ge::DataType, Element> kElements[] = {
    {ge::DT_FLOAT, Element::F32},  {ge::DT_FLOAT16, Element::F16}, {ge::DT_BF16, Element::BF16},
    {ge::DT_DOUBLE, Element::F64}, {ge::DT_INT8, Element::I8},     {ge::DT_INT16, Element::I16},
    {ge::DT_INT32, Element::I32},  {ge::DT_INT64, Element::I64},   {ge::DT_UINT8, Element::U8},
    {ge::DT_UINT16, Element::U16}, {ge::DT_UINT32, Element::U32},  {ge::DT_UINT64, Element::U64},
    {ge::DT_BOOL, Element::U8}};

template <typename Number>
std::string digitsOf(Number number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

std::string textOf(isa::Scalar number) {
  if (isReal(number))
    return number.element == Element::F64 ? digitsOf(number.asReal()) : digitsOf(static_cast<float>(number.asReal()));
  return number.element == Element::U64 ? digitsOf(number.bits) : digitsOf(number.asInteger());
}

} // namespace

bool isReal(isa::Scalar number) {
  return llvm::is_contained({Element::F16, Element::BF16, Element::F32, Element::F64}, number.element);
}

std::optional<isa::Scalar> numberIn(ge::DataType type, llvm::StringRef bytes) {
  const auto *found = std::ranges::find(kElements, type, &std::pair<ge::DataType, Element>::first);
  if (found == std::end(kElements))
    return std::nullopt;
  isa::Scalar number{found->second, 0};
  std::memcpy(&number.bits, bytes.data(), bytesOf(number.element));
  return number;
}

std::string textOfValues(ge::DataType type, llvm::StringRef bytes) {
  const size_t size = llvm::divideCeil(factsOf(type)->bits, 8);
  std::vector<std::string> values;
  for (; bytes.size() >= size; bytes = bytes.drop_front(size)) {
    const std::optional<isa::Scalar> number = numberIn(type, bytes);
    values.push_back(number ? textOf(*number) : "0x" + llvm::toHex(bytes.take_front(size)));
  }
  return llvm::join(values, ",");
}

} // namespace pw::oplib
