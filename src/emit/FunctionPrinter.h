// Turns the ops of one function into statements. Each family of ops is printed in a file of its own.
#pragma once

#include "dialect/InstrOp.h"
#include "emit/Body.h"
#include "emit/CppTypes.h"
#include "emit/Number.h"
#include "emit/Support.h"

#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/SCF/IR/SCF.h>

namespace pw {
struct CrossCoreFlag;
class SubViewOp;
class MultiTileGetOp;
class ReshapeOp;
class BitcastOp;
class MakeTensorViewOp;
class PartitionViewOp;
struct FifoSettings;
} // namespace pw

namespace pw::emit {

// What the functions of a file share.
struct File {
  Arch arch;
  bool tracesAddPtr;
  bool keepsLines;
  CppTypes types;
  Support support;
};

// Such as `static AICORE int64_t f(int64_t, bool)`, with the parameters' names if there are any.
FailureOr<std::string> signatureOf(func::FuncOp function, CppTypes &types, ArrayRef<std::string> parameters = {});

class FunctionPrinter {
public:
  explicit FunctionPrinter(File &file) : file(file) {}

  LogicalResult print(func::FuncOp function, llvm::raw_ostream &out);

private:
  // The C++ variable that stands for a value.
  struct Variable {
    std::string name;
    StringRef type;
  };
  // What is known of a tile or multi-buffer beyond its IR type.
  struct Tile {
    // The type that lays out its bytes: for a window, the parent's shape.
    TileBufType storage;
    // Empty where only the C++ object knows it.
    std::optional<Number> address;
  };
  // The same for a view of global memory, with one entry for each dimension of its IR type.
  struct View {
    Number pointer;
    SmallVector<Number, 2> shape;
    SmallVector<Number, 2> strides;
    GlobalLayout layout;
  };
  // The variable of a value that an `scf` op carries. The first assignment settles its C++ type.
  struct Carrier {
    Value value;
    size_t declaration;
  };
  using Carriers = SmallVector<Carrier, 2>;
  // Empty for an op of another family.
  using Outcome = std::optional<LogicalResult>;

  // FunctionPrinter.cpp
  LogicalResult printOps(llvm::iterator_range<Block::iterator> ops);
  LogicalResult printOp(Operation *op);
  void moveTo(Operation *op);
  Outcome printScalarOp(Operation *op);
  LogicalResult printArith(Operation *op);
  LogicalResult printCall(func::CallOp call);
  std::string newVariable(Value value, StringRef type);
  // Declares the variable of `value`; an empty `initializer` leaves it undefined.
  std::string declare(Value value, StringRef type, StringRef initializer);
  std::string temporary(StringRef type, StringRef initializer);
  // For a value that arrives whole, as a parameter or through `scf`: its object answers all questions about it.
  void describeByObject(Value value, GlobalLayout layout);
  // The variable of `value`, or for a view a copy in the form that holds any view of its type.
  Variable portable(Value value);
  FailureOr<std::string> passAcrossCall(Value value, Operation *user);
  std::string name(Value value) const { return variables.at(value).name; }
  SmallVector<std::string> names(ValueRange values) const;
  Number number(Value value) const;
  bool usesBothKindsOfCore() const;
  void openCoreGuard(CoreKind core, bool resetsMask);
  void closeCoreGuard(CoreKind core);

  // Variables.cpp
  Outcome printVariableOp(Operation *op);

  // ControlFlow.cpp
  Outcome printControlFlow(Operation *op);
  LogicalResult printFor(scf::ForOp loop);
  LogicalResult printIf(scf::IfOp branch);
  LogicalResult printWhile(scf::WhileOp loop);
  LogicalResult printSection(Operation *section, CoreKind core);
  LogicalResult printAndYield(Block &block, const Carriers &carriers);
  Carriers declareCarriers(ValueRange values);
  LogicalResult assign(const Carriers &carriers, ValueRange sources, Operation *op);
  void alias(ValueRange values, const Carriers &carriers);
  std::string conditionOf(Value condition);

  // Tiles.cpp
  Outcome printTileOp(Operation *op);
  void printSubView(SubViewOp window);
  LogicalResult printSlot(MultiTileGetOp slot);
  void printReshape(ReshapeOp reshape);
  void printBitcast(BitcastOp bitcast);
  std::string declareTile(Value tile, TileBufType storage, const std::array<std::string, 2> &sides);
  void place(Value tile, const Number &address);
  Number addressOf(Value tile) const;
  std::array<std::string, 2> validShapeOf(Value tile) const;
  std::array<std::string, 2> givenValidShape(Value rows, Value cols, Extent otherwise) const;

  // Transfers.cpp
  void printScaleBinding(InstrOp binding);
  // The view of a load or store, and what to pass in its place; null if it is passed as it is.
  std::pair<Value, Variable> adaptedViewOf(InstrOp instr);

  // Views.cpp
  Outcome printGlobalOp(Operation *op);
  LogicalResult printTensorView(MakeTensorViewOp op);
  void printPartition(PartitionViewOp op);
  void printPointerCast(Operation *cast);
  void declareView(Value value, View view, bool mayBeStatic);
  void declareUnboundView(Value value, ArrayRef<int64_t> strides, GlobalLayout layout);
  std::string construct(const View &view, const TensorForm &form, StringRef type);
  View viewOfObject(Value value, GlobalLayout layout);
  Number dataOf(Value view);

  // Instructions.cpp
  Outcome printSyncOp(Operation *op);
  LogicalResult printInstruction(InstrOp instr);
  LogicalResult printScalarAccess(InstrOp instr);

  // Fifos.cpp
  Outcome printFifoOp(Operation *op);
  LogicalResult printFifo(const FifoSettings &fifo);
  void printScaleOf(InstrOp push);

  // Communication.cpp
  Outcome printCommunication(InstrOp instr);
  Outcome printAsyncOp(InstrOp instr);
  LogicalResult printCollective(InstrOp instr);
  void printCrossCoreFlag(const CrossCoreFlag &flag);
  void printSyncAll(InstrOp instr);

  File &file;
  Body body;
  // No variable may hide one of these.
  llvm::StringSet<> callees;
  llvm::DenseMap<Value, Variable> variables;
  llvm::DenseMap<Value, Tile> tiles;
  llvm::DenseMap<Value, View> views;
};

} // namespace pw::emit
