#include "validate/Compare.h"

#include "isa/numbers/Convert.h"
#include "isa/numbers/Rows.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <bit>
#include <charconv>
#include <cmath>

namespace pw::validate {
namespace {

// It holds every 64-bit integer, on x86-64 and on AArch64.
using Number = long double;

constexpr Number kInfinity = std::numeric_limits<Number>::infinity();

// Packed pairs are compared as the bytes that they are.
bool isWhole(Element element) { return isInteger(element) || packsTwoValues(element); }

Number numberOf(uint64_t bits, Element element) {
  if (isSignedInteger(element))
    return llvm::SignExtend64(bits, 8 * bytesOf(element));
  if (isWhole(element))
    return bits;
  if (element == Element::F32)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::bit_cast<double>(element == Element::F64 ? bits : isa::convert(bits, element, Element::F64));
}

uint64_t bitsAt(std::span<const std::byte> bytes, Element element, int64_t index) {
  return isa::loadBits(&bytes[index * bytesOf(element)], bytesOf(element));
}

Number allowanceAt(Number wanted, const Expectation &expectation) {
  const auto within = [&](Tolerance tolerance) { return tolerance.absolute + (tolerance.relative * std::abs(wanted)); };
  if (!std::isfinite(wanted))
    return 0;
  if (expectation.tolerance)
    return within(*expectation.tolerance);
  if (expectation.element == Element::F32)
    return within({1e-4, 1e-4});
  if (expectation.element == Element::F16)
    return within({1e-2, 1e-2});
  if (expectation.element != Element::BF16)
    return 0;
  constexpr int kBf16FractionBits = 7;
  return std::ldexp(Number(1), std::ilogb(std::max<Number>(std::abs(wanted), std::numeric_limits<float>::min())) -
                                   kBf16FractionBits);
}

Number distanceOf(Number found, Number wanted) {
  if (found == wanted || (std::isnan(found) && std::isnan(wanted)))
    return 0;
  return std::isfinite(found) && std::isfinite(wanted) ? std::abs(found - wanted) : kInfinity;
}

// The shortest text that tells it from its neighbours.
std::string textOf(Number number, Element element) {
  if (std::isnan(number))
    return "nan";
  if (isWhole(element))
    return number < 0 ? std::to_string(static_cast<int64_t>(number)) : std::to_string(static_cast<uint64_t>(number));
  std::array<char, 32> digits{};
  return {digits.data(), element == Element::F64
                             ? std::to_chars(digits.begin(), digits.end(), static_cast<double>(number)).ptr
                             : std::to_chars(digits.begin(), digits.end(), static_cast<float>(number)).ptr};
}

std::string indexTextOf(int64_t flat, ArrayRef<int64_t> shape) {
  std::vector<std::string> indices;
  for (const int64_t size : llvm::reverse(shape))
    indices.push_back(std::to_string(std::exchange(flat, flat / size) % size));
  return "[" + llvm::join(llvm::reverse(indices), ", ") + "]";
}

} // namespace

Expected<Array> readExpected(const std::string &path, Element element) {
  Expected<Array> own = readArray(path, element);
  if (own || !StringRef(path).ends_with_insensitive(".npy") || packsTwoValues(element))
    return own;
  for (unsigned index = 0; index <= llvm::to_underlying(Element::F64); ++index) {
    const auto other = static_cast<Element>(index);
    // A file of uint16 may hold integers as well as bf16.
    if (isInteger(other) != isInteger(element) || other == Element::BF16)
      continue;
    if (std::optional<Array> array = llvm::expectedToOptional(readArray(path, other))) {
      llvm::consumeError(own.takeError());
      return std::move(*array);
    }
  }
  return own;
}

int64_t elementCountOf(const Array &array) { return std::ssize(array.bytes) / bytesOf(array.element); }

std::string describeMismatch(const Expectation &expectation, std::span<const std::byte> found) {
  const auto &[label, element, wanted, tolerance] = expectation;
  const int64_t count = elementCountOf(wanted);
  if (std::ssize(found) != count * bytesOf(element))
    return llvm::formatv("{0} has {1} of {2}, but {3} are expected", label,
                         countOf(found.size() / bytesOf(element), "element"), nameOf(element), count);

  struct Miss {
    int64_t index = 0;
    Number found = 0, wanted = 0, excess = 0;
  } worst;
  int64_t missCount = 0;
  for (int64_t index = 0; index < count; ++index) {
    const uint64_t foundBits = bitsAt(found, element, index);
    const uint64_t wantedBits = bitsAt(wanted.bytes, wanted.element, index);
    if (foundBits == wantedBits && element == wanted.element)
      continue;
    Miss miss{index, numberOf(foundBits, element), numberOf(wantedBits, wanted.element)};
    miss.excess = distanceOf(miss.found, miss.wanted) - allowanceAt(miss.wanted, expectation);
    missCount += miss.excess > 0 ? 1 : 0;
    if (miss.excess > worst.excess)
      worst = miss;
  }
  if (missCount == 0)
    return "";
  std::string text = llvm::formatv("{0} differs in {1} of {2}; the worst is at {3}: got {4}, expected {5}", label,
                                   missCount, countOf(count, "element"), indexTextOf(worst.index, wanted.shape),
                                   textOf(worst.found, element), textOf(worst.wanted, wanted.element));
  if (const double allowance = allowanceAt(worst.wanted, expectation); allowance > 0)
    llvm::raw_string_ostream(text) << llvm::format(" within %.3g", allowance);
  return text;
}

} // namespace pw::validate
