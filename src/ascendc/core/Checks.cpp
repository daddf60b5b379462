#include "ascendc/core/Checks.h"

namespace pw::ascendc {
namespace {

constexpr int64_t kMaskWordBits = 64;

std::string digitsOf(Wide number) {
  return number < 0 ? std::to_string(static_cast<int64_t>(number)) : std::to_string(static_cast<uint64_t>(number));
}

std::string positionsIn(std::initializer_list<Hardware> memories, int arch) {
  std::string names;
  for (auto each = static_cast<int>(TPosition::GM); each < static_cast<int>(TPosition::MAX); ++each)
    if (const auto position = static_cast<TPosition>(each);
        std::ranges::count(memories, hardwareOf(position, arch)) != 0)
      names += text(names.empty() ? "" : " / ", nameOf(position));
  return names;
}

void checkAlignment(const Api &api, std::string_view operand, Hardware memory, uint64_t address, int64_t bytes) {
  if (bytes > 0 && address % bytes != 0)
    api.fail(text("needs ", operand, " to start at a multiple of ", bytes, " bytes, but it starts at byte ",
                  digitsOf(address), " of ", hardwareNameOf(memoryOf(memory))));
}

bool refusesEmptyMask(const Api &api) { return api.call.arch == kArch310P && !api.registers().mask.isCounter; }

void checkMaskBits(const Api &api, const uint64_t *bits, Type type) {
  // The array of a wide type may have one word.
  const bool hasSecondWord = bytesOf(type, kMaskWordBits) < kRepeatBytes;
  if (bits[0] == 0 && (!hasSecondWord || bits[1] == 0)) {
    if (refusesEmptyMask(api))
      api.fail("needs a bit of mask[] to be set on this device, but all are 0");
    api.warn("does nothing, since all bits of mask[] are 0");
  }
  if (bytesOf(type) == 8)
    checkRange(api, "mask[0]", bits[0], 0, UINT32_MAX);
}

void checkMaskValue(const Api &api, const Lanes &lanes, Type type) {
  const bool isSigned = lanes.form == Lanes::Form::Int32Mask;
  const Wide mask = isSigned ? Wide{static_cast<int32_t>(lanes.value)} : Wide{lanes.value};
  warnIfZero(api, "mask", mask == 0);
  if (api.registers().mask.isCounter)
    return checkRange(api, "mask", mask, 0, isSigned ? Wide{INT32_MAX} : Wide{UINT32_MAX});
  if (mask == 0 && refusesEmptyMask(api))
    api.fail("needs a mask above 0 on this device, but it is 0");
  if (bytesOf(type) > 1)
    checkRange(api, "mask", mask, 0, kRepeatBytes / bytesOf(type));
}

} // namespace

void reportNotSupported(const Api &api, std::string_view form) {
  api.fail(text("is not supported ", form, form.empty() ? "" : " ", "on this device"));
}

bool warnIfZero(const Api &api, std::string_view parameter, bool isZero) {
  if (isZero)
    api.warn(text("does nothing, since ", parameter, " is 0"));
  return isZero;
}

void checkPosition(const Api &api, const NamedLocal &operand, std::initializer_list<Hardware> allowed,
                   std::string_view positions) {
  const TPosition position = operand.tensor.position;
  if (position == TPosition::MAX || std::ranges::count(allowed, api.hardwareOf(operand.tensor)) == 0)
    api.fail(text("needs ", operand.name, " in ", positions.empty() ? positionsIn(allowed, api.call.arch) : positions,
                  ", but it is in ", nameOf(position),
                  position == TPosition::MAX ? ": the tensor was never given memory" : ""));
}

void checkAlignment(const Api &api, const NamedLocal &operand, int64_t bytes) {
  checkAlignment(api, operand.name, api.hardwareOf(operand.tensor), operand.tensor.address, bytes);
}

void checkRange(const Api &api, std::string_view parameter, Wide value, Wide low, Wide high) {
  if (value < low || value > high)
    api.fail(text("needs ", parameter, " between ", digitsOf(low), " and ", digitsOf(high), ", but it is ",
                  digitsOf(value)));
}

void checkElement(const Api &api, Type type, ElementSet allowed) {
  if (type.element != bridge::Element::Unsupported && type.bits >= 8 && allowed.contains(elementOf(type)))
    return;
  std::string names;
  for (unsigned each = 0; each < kElementCount; ++each)
    if (const auto element = static_cast<Element>(each); allowed.contains(element))
      names += text(names.empty() ? "" : ", ", cppNameOf(element));
  api.fail(text("is not supported for ", nameOf(type), " on this device; it takes ", names));
}

void checkMask(const Api &api, const Lanes &lanes, Type type) {
  if (api.isOn(CoreKind::Cube))
    return;
  const bool isArray = lanes.form == Lanes::Form::Bits;
  if (isArray && !lanes.bits)
    api.fail("needs an array as mask[], but it is null");
  if (!lanes.isSetMask)
    return;
  if (isArray)
    checkMaskBits(api, lanes.bits, type);
  else
    checkMaskValue(api, lanes, type);
}

void checkRepeats(const Api &api, int64_t repeats) {
  if (api.isOn(CoreKind::Vector))
    warnIfZero(api, "repeatTime", repeats == 0);
}

void checkCount(const Api &api, std::string_view parameter, int32_t count) {
  checkRange(api, parameter, count, 0, INT32_MAX);
}

void checkLanes(const Api &api, const Lanes &lanes, Type type) {
  if (lanes.form == Lanes::Form::Count)
    return checkCount(api, "count", static_cast<int32_t>(lanes.value));
  checkMask(api, lanes, type);
  checkRepeats(api, lanes.repeats);
}

void checkInUb(const Api &api, const NamedLocal &operand) {
  checkPosition(api, operand, {Hardware::UB}, "VECIN / VECCALC / VECOUT");
}

void checkVectorOperands(const Api &api, std::span<const NamedLocal> operands) {
  for (const NamedLocal &operand : operands)
    checkInUb(api, operand);
  for (const NamedLocal &operand : operands)
    checkAlignment(api, operand);
}

void reportNotSupported(const Call &call) { reportNotSupported(Api(call)); }
void warnIfZero(const Call &call, const char *parameter, bool isZero) { warnIfZero(Api(call), parameter, isZero); }
void checkMask(const Call &call, const Lanes &lanes, Type type) { checkMask(Api(call), lanes, type); }
void checkRepeats(const Call &call, uint8_t repeats) { checkRepeats(Api(call), repeats); }
void checkCount(const Call &call, const char *parameter, int32_t count) { checkCount(Api(call), parameter, count); }
bool isCounterMode(const Call &call) { return Api(call).registers().mask.isCounter; }

void checkPosition(const Call &call, const NamedLocal &operand, std::initializer_list<Hardware> allowed,
                   const char *positions) {
  checkPosition(Api(call), operand, allowed, positions ? positions : "");
}

void checkAlignment(const Call &call, const char *operand, Hardware memory, uint64_t address, uint32_t bytes) {
  checkAlignment(Api(call), operand, memory, address, bytes);
}

void checkRange(const Call &call, const char *parameter, Wide value, Wide low, Wide high) {
  checkRange(Api(call), parameter, value, low, high);
}

void reportRangeOfNonInteger(const Call &call, const char *parameter) {
  Api(call).fail(text("can check the range of ", parameter, " only if it is an integer of 8 to 64 bits"));
}

void checkVectorOperands(const Call &call, std::initializer_list<NamedLocal> operands) {
  checkVectorOperands(Api(call), operands);
}

} // namespace pw::ascendc
