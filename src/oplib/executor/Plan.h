// The launches that make up one `aclnn` call. The first phase plans them; the second prepares them, once, and runs
// them. A plan holds no device address, so a cache hit or a repeated run only puts those in.
#pragma once

#include "oplib/executor/Arguments.h"
#include "oplib/executor/ExceptionDump.h"
#include "oplib/executor/Library.h"

namespace pw::oplib {

struct Step {
  Call call;
  Choice choice;
  // From the first phase if the kernel has a workspace.
  std::optional<Tiling> tiling;
  std::vector<Tensor> workspaces;

  // From here on, it is the second phase's.
  std::shared_ptr<const acl::Function> function;
  ArgumentBlock block;
  Task task;
  // The blocks that run on the AI cores; the rest run on the vector cores.
  uint32_t aiCoreBlocks = 0;
  std::shared_ptr<const ExceptionDump> dump;
};

struct Plan {
  // Does nothing the second time.
  void prepare(Library &library);
  bool isCacheable() const;

  std::vector<Step> steps;
  uint64_t workspaceSize = 0;
  bool isPrepared = false;
};

// How many of a kernel's blocks the AI cores take on a chip whose vector cores stand apart from them.
uint32_t aiCoreShareOf(uint32_t blocks, StringRef coreType, unsigned architecture, CoreCounts cores);

class Planner {
public:
  Planner(Library &library, bool isDeterministic) : library(library), isDeterministic(isDeterministic) {}

  // In the workspace.
  Tensor temporary(ge::DataType type, ArrayRef<int64_t> shape);
  void add(Call call);
  // The tensor is contiguous.
  void fill(const Tensor &tensor, InitialValue value = {});

  Plan plan;
  // Whether results must go through the workspace, as an output lies over an input.
  bool stagesOutputs = false;

private:
  void giveWorkspaces(Step &step);
  void fillArguments(const Step &step);

  Library &library;
  const bool isDeterministic;
};

} // namespace pw::oplib
