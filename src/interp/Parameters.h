// The values that a launch gives to the parameters of its entry. The two functions of a pair share them by position.
#pragma once

#include "interp/Entry.h"
#include "interp/Program.h"
#include "interp/Tensor.h"

#include <map>
#include <set>

namespace pw::interp {

// What allocates a tensor throws std::bad_alloc if the host has no room.
class Parameters {
public:
  // `rank` is that of the device, in a run with ranks.
  Parameters(Entry entry, device::GlobalMemory &memory, std::optional<unsigned> rank = {})
      : entry(entry), memory(memory), rank(rank) {}

  // `key` is a position or a name; `value` is a number or the path of an array file.
  llvm::Error set(StringRef key, StringRef value);
  // Marks a pointer as given, and returns it. `hold` or `borrow` then says what it points to.
  llvm::Expected<BlockArgument> claimPointer(StringRef key);
  void hold(BlockArgument pointer, const Array &contents);
  void borrow(BlockArgument pointer, Tensor &tensor) { borrowed[pointer.getArgNumber()] = &tensor; }
  bool isGiven(unsigned position) const { return given.contains(position); }
  llvm::Expected<unsigned> positionOf(StringRef key) const;
  // The scalar parameters of each function in order, but for those that are set already or left empty here.
  llvm::Error setScalars(ArrayRef<StringRef> numbers);
  // Comes last. Refuses a parameter that is neither a pointer nor a scalar.
  llvm::Error setDefaults(uint64_t seed);

  // Fills the parameters' slots in a frame of `function`.
  void pass(func::FuncOp function, Frame &frame);

  // These two are for after `setDefaults`. A scalar that follows the core has no value.
  bool hasScalar(BlockArgument parameter) const { return scalars.contains(parameter); }
  Word scalarOf(BlockArgument parameter) const { return scalars.at(parameter); }

  // By position; not those that are borrowed.
  const std::map<unsigned, Tensor> &tensors() const { return pointers; }
  std::map<unsigned, Tensor> &tensors() { return pointers; }

private:
  using CoreQuery = unsigned (device::Core::*)() const;

  llvm::Expected<unsigned> claim(StringRef key);
  std::string bufferNameOf(BlockArgument pointer) const;
  llvm::Error setPointer(BlockArgument parameter, StringRef path);
  llvm::Error setScalar(BlockArgument parameter, StringRef text);

  Entry entry;
  device::GlobalMemory &memory;
  std::optional<unsigned> rank;
  std::set<unsigned> given;
  std::map<unsigned, Tensor> pointers;
  std::map<unsigned, Tensor *> borrowed;
  DenseMap<Value, Word> scalars;
  DenseMap<Value, CoreQuery> followingTheCore;
};

// Empty unless it points to elements that a tensor can hold.
std::optional<Element> pointeeOf(Value parameter);

} // namespace pw::interp
