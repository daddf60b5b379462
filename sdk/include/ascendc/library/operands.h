// How the Ascend C headers call the library.
//
// An API is a thin template that describes its operands and calls a plain function, declared in this folder:
//
//   template <typename T>
//   void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, uint32_t count, PW_HERE) {
//     pw::ascendc::copyElements(PW_CALL("DataCopy"), dst.operand(), src.operand(), count);
//   }
//
// That function opens an `Api` on the call, checks the operands and runs an `Operation`; see src/ascendc/core.
#pragma once

#include "ascendc/types.h"
#include "pipewright/bridge.h"

#pragma GCC visibility push(default)
namespace pw::ascendc {

using AscendC::Hardware;
using AscendC::TPosition;

// Values of `__NPU_ARCH__` that checks depend on.
inline constexpr int kArch310P = 2002;
inline constexpr int kArchA2 = 2201;

struct Call {
  const char *api;
  bridge::Place place;
  // The `__NPU_ARCH__` of the caller's source.
  int arch;
  // Whether the vendor's compiler would add sync to that source.
  bool hasAutomaticSync;
};

// `int4b_t` is `I8` with 4 bits. A struct is `Unsupported`, and can only be copied.
struct Type {
  bridge::Element element;
  uint32_t bits;
};

// Names a pool, a queue or a buffer of the current core; 0 is none.
using Handle = uint32_t;

struct Local {
  Type type{};
  // `MAX` until the tensor is given memory.
  TPosition position = TPosition::MAX;
  // In bytes from the start of the memory. They wrap, as on the chip.
  uint32_t address = 0;
  uint32_t end = 0;
  // The queue's buffer that it lies in, and how often that had been freed when the tensor was made.
  Handle buffer = 0;
  uint32_t lease = 0;
};

struct Global {
  Type type{};
  const volatile void *start = nullptr;
};

// The lanes of a vector instruction, in any of the three call forms.
struct Lanes {
  enum class Form : uint8_t { Count, Mask, Int32Mask, Bits };

  Form form;
  // The count or the mask.
  uint64_t value;
  const uint64_t *bits;
  int32_t repeats;
  bool isSetMask;
};

constexpr Hardware hardwareOf(TPosition position, int arch) {
  const bool is310P = arch == kArch310P;
  switch (position) {
  case TPosition::GM:
    return Hardware::GM;
  case TPosition::A1:
  case TPosition::B1:
  case TPosition::SPM:
  case TPosition::TSCM:
    return Hardware::L1;
  case TPosition::A2:
    return Hardware::L0A;
  case TPosition::B2:
    return Hardware::L0B;
  case TPosition::C1:
    return is310P ? Hardware::UB : Hardware::L1;
  case TPosition::C2:
    return is310P ? Hardware::L0C : Hardware::BIAS;
  case TPosition::CO1:
    return Hardware::L0C;
  case TPosition::CO2:
    return is310P ? Hardware::UB : Hardware::GM;
  case TPosition::C2PIPE2GM:
    return is310P ? Hardware::UB : Hardware::FIXBUF;
  default:
    return Hardware::UB;
  }
}

} // namespace pw::ascendc
#pragma GCC visibility pop
