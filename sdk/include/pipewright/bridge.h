// How the code of a kernel reaches the core that it runs on.
//
// The headers describe operands and name an instruction; the library checks, computes and times it. Nothing here is a
// template and nothing includes more than it must, because every kernel compiles it. It is C++17, as kernels are.
#pragma once

#include <cstdint>
#include <initializer_list>

#pragma GCC visibility push(default)

namespace pw::bridge {

// As a last parameter with the default `Place::here()`, it is the caller's line.
struct Place {
  const char *file;
  unsigned line;

  static constexpr Place here(const char *file = __builtin_FILE(), unsigned line = __builtin_LINE()) {
    return {file, line};
  }
};

// The enumerations of this file are numbered as the library's own.
enum class Element : uint8_t {
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F16,
  BF16,
  F32,
  F64,
  F8E4M3,
  F8E5M2,
  F8E8M0,
  HiF8,
  F4E2M1x2,
  F4E1M2x2,
  Unsupported,
  // Only conversions take it.
  I4,
};
enum class Memory : uint8_t { Mat = 2, Left, Right, Acc, Vec, Bias, Scaling, LeftScale, RightScale, Unsupported };
enum class TensorLayout : uint8_t { Nd, Dn, Nz, MxAZz, MxBNn, Nc1hwc0, Ndc1hwc0, Unsupported };

// What the C++ type of a tile says. Sides count values, also where a byte holds two.
struct TileForm {
  Memory memory;
  Element element;
  int32_t rows, cols;
  uint8_t blockOrder, boxOrder;
  int32_t fractalBytes;
  uint8_t compact;
  uint64_t pad;
};

struct Tile {
  static constexpr int64_t kNoAddress = INT64_MIN;

  const TileForm *form;
  // `tpop` sets it, in a tile that it is passed as any other instruction is.
  mutable int64_t address;
  int64_t validRows, validCols;
  // For an f32 factor whose fractals are spaced for a multiple of 16.
  bool alignsK = false;
  // Set by the copies that space their fractals by the valid shape, whatever the type says.
  mutable bool isCompact = false;
};

struct Tensor {
  static constexpr int kRank = 5;

  const volatile void *start;
  Element element;
  TensorLayout layout;
  int64_t sizes[kRank];
  int64_t strides[kRank];
};

struct Tensors {
  const Tensor *members;
  int count;
  int root;
};

// What a kernel may read and change of the pushes, or the pops, of a FIFO.
struct FifoSide {
  int tileIndex = 0;
  int entryOffset = 0;
  bool waits = true;
  bool signals = true;
};

// One core's end of a FIFO. The instruction "open_fifo" fills `state`.
struct Fifo {
  uint64_t state[32];
  FifoSide *producer, *consumer;
};

// A number as it lies in memory, in the low bytes of `bits`.
struct Scalar {
  Element element;
  uint64_t bits;
};

struct Operand {
  enum class Kind : uint8_t { Absent, Tile, Tensor, Tensors, Pointer, Scalar, Fifo };

  Kind kind = Kind::Absent;
  const volatile void *object = nullptr;
  Scalar scalar{};

  Operand() = default;
  Operand(const Tile *tile) : kind(tile ? Kind::Tile : Kind::Absent), object(tile) {}
  Operand(const Tile &tile) : Operand(&tile) {}
  Operand(const Tensor &tensor) : kind(Kind::Tensor), object(&tensor) {}
  Operand(const Tensors &tensors) : kind(Kind::Tensors), object(&tensors) {}
  Operand(Fifo &fifo) : kind(Kind::Fifo), object(&fifo) {}
  Operand(Scalar scalar) : kind(Kind::Scalar), scalar(scalar) {}
  Operand(int64_t integer) : Operand(Scalar{Element::I64, static_cast<uint64_t>(integer)}) {}
  Operand(int integer) : Operand(int64_t{integer}) {}
  Operand(const volatile void *address, Element element) : kind(Kind::Pointer), object(address), scalar{element, 0} {}
};

// Runs an instruction on the current core, with its operands in the order of isa/Registry.h, and gives the bits of its
// result. A fault that ends the launch unwinds the kernel.
uint64_t run(Place place, const char *mnemonic, std::initializer_list<Operand> operands);

// Ends the launch, for a form of an instruction that the virtual NPU does not have.
[[noreturn]] void refuse(Place place, const char *mnemonic, const char *form);

enum class Query : uint8_t { BlockIndex, BlockCount, VectorIndex, VectorCount, IsCubeCore, DynamicUbBytes };
int64_t ask(Query query);

// The size of an image and its margins: left, right, top and bottom.
struct FeatureMap {
  uint16_t height, width;
  uint8_t margins[4];
};

// The settings that one call leaves in a core for later ones.
struct Registers {
  // When the mask counts elements, `maskLow` is the count.
  bool maskCounts = false;
  uint64_t maskHigh = UINT64_MAX, maskLow = UINT64_MAX;
  uint64_t fftsAddress = 0;
  int64_t clockReadings = 0;
  // For a push whose epilogue scales.
  float quantScale = 1;
  Tile quantScales{};
  // For img2col.
  FeatureMap featureMaps[2]{};
  uint64_t marginBits = 0;
  // The rounding mode with which products cut `float` factors to TF32; 0 for none.
  int tf32Rounding = 0;
};
Registers &registers();

// The event ids of each pair of pipes are handed out in turn, on each core.
int nextEventId(int fromPipe, int toPipe);

// As a cast in C++ does. Host code may call it too.
uint64_t convert(Scalar number, Element wanted);

} // namespace pw::bridge

#pragma GCC visibility pop
