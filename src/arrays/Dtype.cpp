#include "arrays/Dtype.h"

#include <llvm/Support/FormatVariadic.h>

namespace pw {

static bool isNumpyFloat(Element element) {
  return ElementSet{Element::F16, Element::F32, Element::F64}.contains(element);
}

static bool isForeign(Element element) { return !isInteger(element) && !isNumpyFloat(element); }

Dtype Dtype::of(Element element) {
  const bool isSigned = ElementSet{Element::I8, Element::I16, Element::I32, Element::I64}.contains(element);
  return {.kind = isNumpyFloat(element) ? 'f' : isSigned ? 'i' : 'u', .bytes = bytesOf(element)};
}

std::optional<Dtype> Dtype::parse(llvm::StringRef descr) {
  Dtype dtype{.isBigEndian = descr.starts_with(">")};
  descr = descr.ltrim("<>|=");
  uint16_t bytes = 0;
  if (descr.empty() || !llvm::StringRef("biufcV").contains(descr.front()) || descr.drop_front().getAsInteger(10, bytes))
    return std::nullopt;
  dtype.kind = descr.front();
  dtype.bytes = bytes;
  return dtype;
}

llvm::Expected<Dtype> Dtype::holding(Element element, llvm::StringRef descr) {
  const std::optional<Dtype> dtype = parse(descr);
  if (dtype && dtype->holds(element))
    return *dtype;
  return llvm::createStringError("expected elements of " + describeDtypesOf(element) + ", but found " +
                                 (dtype ? dtype->name() : "the dtype '" + descr.str() + "'"));
}

bool Dtype::holds(Element element) const {
  // The ml_dtypes package saves its floats as void, except for this one.
  const bool isExtensionFloat = kind == 'V' || (kind == 'f' && element == Element::F8E5M2);
  return bytes == bytesOf(element) && (kind == of(element).kind || (isForeign(element) && isExtensionFloat));
}

std::string Dtype::descr() const {
  return llvm::formatv("{0}{1}{2}", bytes == 1 ? '|' : isBigEndian ? '>' : '<', kind, bytes);
}

std::string Dtype::name() const {
  const std::string bits = std::to_string(bytes * 8);
  switch (kind) {
  case 'b':
    return "bool";
  case 'i':
    return "int" + bits;
  case 'u':
    return "uint" + bits;
  case 'f':
    return "float" + bits;
  case 'c':
    return "complex" + bits;
  default:
    return "void" + bits;
  }
}

std::string describeDtypesOf(Element element) {
  const Dtype own = Dtype::of(element);
  if (!isForeign(element))
    return own.name();
  return llvm::formatv("{0} (as {1} or {2})", nameOf(element), own.name(), Dtype{.bytes = own.bytes}.name());
}

} // namespace pw
