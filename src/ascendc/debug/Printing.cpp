// printf and assertions.

#include "ascendc/core/Api.h"
#include "ascendc/library/debug.h"
#include "isa/Descriptors.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include <bit>
#include <span>

namespace pw::ascendc {
namespace {

bool isPointer(Printed argument) { return argument.element == bridge::Element::Unsupported; }

isa::Scalar numberOf(Printed argument) {
  return {isPointer(argument) ? Element::U64 : static_cast<Element>(argument.element), argument.bits};
}

// `flags` runs from the percent sign to the precision.
void printOne(llvm::raw_ostream &out, const std::string &flags, char conversion, Printed argument) {
  const isa::Scalar number = numberOf(argument);
  const auto print = [&](const char *length, auto value) {
    out << llvm::format((flags + length + conversion).c_str(), value);
  };
  if (conversion == 's')
    print("", isPointer(argument) && argument.bits != 0 ? std::bit_cast<const char *>(argument.bits) : "(no string)");
  else if (conversion == 'p')
    print("", std::bit_cast<const void *>(argument.bits));
  else if (conversion == 'c')
    print("", static_cast<int>(number.asInteger()));
  else if (conversion == 'd' || conversion == 'i')
    print("ll", static_cast<long long>(number.asInteger()));
  else if (llvm::StringRef("ouxX").contains(conversion))
    print("ll", static_cast<unsigned long long>(isInteger(number.element) ? number.bits : number.asInteger()));
  else
    print("", number.asReal());
}

// A conversion that is unknown, or has no argument, stays as it is written.
std::string formatted(llvm::StringRef format, std::span<const Printed> arguments) {
  std::string whole;
  llvm::raw_string_ostream out(whole);
  for (size_t percent = 0; (percent = format.find('%')) != llvm::StringRef::npos;) {
    out << format.take_front(percent);
    format = format.drop_front(percent);
    const llvm::StringRef flags = format.take_front(format.find_first_not_of("-+ #.*0123456789", 1));
    const llvm::StringRef rest = format.drop_front(flags.size()).ltrim("hlLjzt");
    const llvm::StringRef written = format.drop_back(rest.drop_front(rest.empty() ? 0 : 1).size());
    format = format.drop_front(written.size());
    if (rest.empty() || !llvm::StringRef("diouxXfFeEgGaAcsp").contains(rest.front()) ||
        arguments.size() <= flags.count('*')) {
      out << (written == "%%" ? "%" : written);
      continue;
    }
    const auto next = [&] { return std::exchange(arguments, arguments.subspan(1)).front(); };
    std::string settled;
    for (const char flag : flags)
      settled += flag == '*' ? std::to_string(numberOf(next()).asInteger()) : std::string(1, flag);
    printOne(out, settled, rest.front(), next());
  }
  out << format;
  return whole;
}

} // namespace

int print(const char *format, std::initializer_list<Printed> arguments) {
  const std::string whole = formatted(format, arguments);
  return static_cast<int>(std::fwrite(whole.data(), 1, whole.size(), stdout));
}

void failAssertion(const Call &call, const char *condition, const char *format,
                   std::initializer_list<Printed> arguments) {
  const std::string detail = llvm::StringRef(formatted(format, arguments)).trim().str();
  const std::string message = text("the assertion `", condition, "` fails", detail.empty() ? "" : ": ", detail);
  if (bridge::CurrentCore::find())
    Api(call).core.fail(FindingKind::Assertion, message);
  // The header also replaces the host's `assert`.
  std::fflush(nullptr);
  std::fprintf(stderr, "%s:%u: %s\n", call.place.file, call.place.line, message.c_str());
  std::abort();
}

void trap(const Call &call) { Api(call).fail("stops the kernel", FindingKind::Assertion); }

} // namespace pw::ascendc
