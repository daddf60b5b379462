// Which functions call which. Functions joined by calls run on one core, and so share its memories.
#pragma once

#include "dialect/Dialect.h"

#include <llvm/ADT/MapVector.h>

namespace pw {

class CallGraph {
public:
  explicit CallGraph(ModuleOp module);

  // It may have no body.
  func::FuncOp calleeOf(func::CallOp call) const {
    return symbols.lookup<func::FuncOp>(call.getCalleeAttr().getAttr());
  }
  // One for each call.
  ArrayRef<func::FuncOp> callersOf(func::FuncOp function) const { return nodes.find(function)->second.callers; }
  bool isCalled(func::FuncOp function) const { return !callersOf(function).empty(); }
  bool isCalledByOthers(func::FuncOp function) const {
    return llvm::count(callersOf(function), function) < std::ssize(callersOf(function));
  }

  // The functions that `root` calls, directly or not. It is among them only if it is recursive.
  SmallVector<func::FuncOp> reachableFrom(func::FuncOp root) const;
  // The sets of functions with a body that calls join. In each, a callee precedes its callers, unless it is recursive.
  SmallVector<SmallVector<func::FuncOp>> groups() const;

private:
  struct Node {
    SmallVector<func::FuncOp> callees, callers;
  };

  SymbolTable symbols;
  llvm::MapVector<func::FuncOp, Node> nodes;
};

} // namespace pw
