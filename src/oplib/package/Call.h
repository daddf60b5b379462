// One call of one operator, as selection, tiling and the launch see it. It holds no device address, so that what is
// made of it serves every call with the same shapes.
#pragma once

#include "oplib/package/Names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <variant>

namespace pw::oplib {

using Dims = llvm::SmallVector<int64_t, 6>;

// Strides and the offset count elements.
struct View {
  ge::DataType type = ge::DT_FLOAT;
  ge::Format format = ge::FORMAT_ND;
  Dims shape, strides;
  int64_t offset = 0;
  Dims storageShape;

  static View dense(ge::DataType type, llvm::ArrayRef<int64_t> shape);

  bool operator==(const View &) const = default;
  int64_t elementCount() const;
  bool isContiguous() const;
  int64_t bytesOf(int64_t elements) const;
  // From the first element to the end of the storage.
  int64_t bytesLeft() const;
  // The shape that a kernel finds in memory.
  llvm::ArrayRef<int64_t> layoutShape() const { return isPlain(format) ? shape : storageShape; }
};

// A place in device memory that is known only at the launch.
struct Address {
  static constexpr int kWorkspace = -1, kSyncArea = -2, kNull = -3;

  // One of the above, or the number of a tensor among the caller's.
  int base = kNull;
  int64_t bytes = 0;
};

struct Tensor : View {
  Address storage;
  // For a tensor that is made of an array or a scalar.
  std::optional<std::string> hostBytes;

  Address firstElement() const;
};

// An input or an output.
struct Operand {
  enum class Form : uint8_t { Single, List, NullList };

  Operand() = default;
  Operand(std::optional<Tensor> tensor) : members{std::move(tensor)} {}
  Operand(Tensor tensor) : members{std::move(tensor)} {}
  static Operand list(llvm::ArrayRef<std::optional<Tensor>> members);
  static Operand nullList();

  // Null if there is none.
  const Tensor *firstTensor() const;

  Form form = Form::Single;
  llvm::SmallVector<std::optional<Tensor>, 1> members{std::nullopt};
};

// A null string or list is an empty one.
using Attribute = std::variant<bool, int64_t, float, std::string, std::vector<int64_t>, std::vector<float>,
                               std::vector<uint8_t> /* of bool */>;

enum class ExecMode : uint8_t { Default, Hf32 };

// For each shaped output: its rank and eight sides.
inline constexpr size_t kOutShapeWords = 9;

struct Call {
  std::string operatorName;
  std::vector<Operand> inputs, outputs;
  std::vector<Attribute> attributes;
  ImplMode implMode = ImplMode::Default;
  ExecMode execMode = ExecMode::Default;
  bool isDeterministic = false;
  // The outputs whose shapes the kernel writes, in order, to `outShapes`.
  std::vector<size_t> shapedOutputs;
  std::optional<Tensor> outShapes;
};

// Nothing if a side is negative or the count of bits would overflow.
std::optional<int64_t> elementCountOf(llvm::ArrayRef<int64_t> shape);
Dims denseStridesOf(llvm::ArrayRef<int64_t> shape);

// `[2, 3]`
std::string textOf(llvm::ArrayRef<int64_t> shape);
std::string textOf(const Attribute &attribute);

} // namespace pw::oplib
