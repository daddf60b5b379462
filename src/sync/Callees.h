// What the functions of a module do, as their callers need to know it.
#pragma once

#include "dialect/CallGraph.h"

namespace pw {

struct FunctionFacts {
  bool isCalled = false;
  bool hasOwnFlags = false;
  bool hasOwnBufferIds = false;
  bool storesScalars = false;
  // These two include the functions that it calls. One without a body may do anything.
  bool usesPipes = false;
  bool usesScalarCache = false;
};

class Callees {
public:
  explicit Callees(ModuleOp module);

  const FunctionFacts &of(func::FuncOp function) const { return facts.at(function); }
  func::FuncOp calleeOf(func::CallOp call) const { return calls.calleeOf(call); }

private:
  CallGraph calls;
  DenseMap<Operation *, FunctionFacts> facts;
};

} // namespace pw
