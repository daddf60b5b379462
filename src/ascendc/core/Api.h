// One call of an Ascend C API, and what the core remembers between calls.
//
//   void copyElements(const Call &call, const Local &dst, const Global &src, uint32_t count) {
//     Api api(call);                                  // findings now name the API and the user's line
//     checkPosition(api, {"dst", dst}, {Hardware::UB});  // Checks.h
//     Operation copy(api, Pipe::Mte2);                // Operation.h
//     copy.write("dst", dst, ...);
//   }
#pragma once

#include "ascendc/core/AutomaticSync.h"
#include "ascendc/library/operands.h"
#include "bridge/CurrentCore.h"
#include "isa/Faults.h"
#include "target/Element.h"
#include "target/Memory.h"

namespace pw::ascendc {

using isa::text;

struct VectorMask {
  bool isCounter = false;
  // A bit for each lane or, in counter mode, the count in the first word.
  std::array<uint64_t, 2> words{AscendC::FULL_MASK, AscendC::FULL_MASK};
};

struct Registers {
  // As `InitSocState` does.
  void reset() {
    mask = {};
    atomicMode = AscendC::ReduceType::NONE;
    imageBoundary = imagePadding = 0;
    saturatesFloats = false;
    saturatesIntegers = true;
  }

  VectorMask mask;
  AscendC::ReduceType atomicMode = AscendC::ReduceType::NONE;
  Element atomicElement = Element::F32;
  std::optional<uint64_t> padBits;
  // For the 3D `LoadData`: where its addresses wrap, if anywhere, and the bits of its margins.
  uint32_t imageBoundary = 0, imagePadding = 0;
  // Results of half and bfloat16_t, and conversions to integers.
  bool saturatesFloats = false;
  bool saturatesIntegers = true;
};

class Api {
public:
  explicit Api(const Call &call);

  // One object of each type for each core, made at first use.
  template <typename State>
  State &state() const {
    return current.state<State>();
  }
  Registers &registers() const { return state<Registers>(); }
  AutomaticSync &automaticSync() const { return state<AutomaticSync>(); }

  // On the other kind of core most APIs do nothing, so that one function can serve both.
  bool isOn(CoreKind kind) const { return core.kind() == kind; }

  Hardware hardwareOf(const Local &tensor) const { return ascendc::hardwareOf(tensor.position, call.arch); }
  Memory memoryOf(const Local &tensor) const;

  // The API's name goes before each predicate.
  [[noreturn]] void fail(std::string_view predicate, FindingKind kind = FindingKind::ApiCheck) const {
    isa::failAsIt(core, kind, predicate);
  }
  void report(FindingKind kind, std::string_view predicate) const { isa::reportThatIt(core, kind, predicate); }
  void warn(std::string_view predicate, FindingKind kind = FindingKind::ApiCheck) const {
    isa::reportThatIt(core, kind, predicate, Severity::Warning);
  }

  const Call &call;
  bridge::CurrentCore &current;
  device::Core &core;
};

Memory memoryOf(Hardware hardware);
// "VECCALC / LCM".
std::string_view nameOf(TPosition position);
// "half", "int4b_t".
std::string_view nameOf(Type type);

// An `int4b_t` is its byte, and so is each part of a struct.
Element elementOf(Type type);
constexpr int64_t bytesOf(Type type, int64_t count = 1) { return count * type.bits / 8; }
using pw::bytesOf;
using pw::nameOf;

// The bytes from the tensor's start to its end; negative if an index has moved it past that.
inline int64_t sizeOf(const Local &tensor) { return static_cast<int32_t>(tensor.end - tensor.address); }

inline Local advanced(Local tensor, int64_t bytes) {
  tensor.address += bytes;
  return tensor;
}

inline const std::byte *startOf(const Global &tensor) {
  return static_cast<const std::byte *>(const_cast<const void *>(tensor.start));
}

} // namespace pw::ascendc
