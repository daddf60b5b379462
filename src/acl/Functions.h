// The kernels that the program and its binaries have registered.
#pragma once

#include "acl/Call.h"
#include "pipewright/kernel.h"

#include <mutex>

namespace pw::acl {

struct Function {
  static constexpr const char *kNoun = "the function";

  // The end of the last parameter.
  size_t argumentBytes() const { return parameters.empty() ? 0 : parameters.back().offset + parameters.back().bytes; }

  // Its pointers to text and parameters are not kept.
  pipewright::Kernel kernel;
  std::string name;
  uint64_t key = 0;
  std::vector<pipewright::KernelParameter> parameters;
  std::vector<std::string> parameterNames;
  // Keeps its binary's code in memory.
  std::shared_ptr<void> code;
};

// Takes a kernel's own address too.
std::shared_ptr<const Function> functionOf(aclrtFuncHandle handle);

// Calls `load`, and returns the functions that it has registered, which then hold what it returns.
std::vector<aclrtFuncHandle> collectFunctions(llvm::function_ref<std::shared_ptr<void>()> load);
void forgetFunction(aclrtFuncHandle handle);

} // namespace pw::acl
