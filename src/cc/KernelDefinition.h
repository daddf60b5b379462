// What the head of a `__global__` function says: enough to name the function and its parameters from within its body.
#pragma once

#include "cc/Cores.h"
#include "cc/Declarations.h"

namespace pw::cc {

// Of a function or of a template.
struct Parameter {
  std::string name;
  // For one that the source leaves unnamed, the token before which `name` must be put.
  const Token *nameGoesBefore = nullptr;
  bool isPack = false;
};

struct KernelDefinition {
  const Declaration *declaration = nullptr;
  const Token *name = nullptr;
  // With its namespaces, and the arguments of an explicit specialization.
  std::string qualifiedName;
  std::vector<Parameter> templateParameters;
  std::vector<Parameter> parameters;
  std::optional<Cores> declaredCores;
  bool isDeclaredMixed = false;
};

// How many tokens at `at` say that a function is a kernel, or where it runs. No host compiler knows these.
size_t qualifierLength(Tokens tokens, size_t at);

llvm::Expected<std::vector<KernelDefinition>> kernelsAmong(ArrayRef<Declaration> declarations);

} // namespace pw::cc
