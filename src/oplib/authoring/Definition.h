// An operator as its host code defines it, checked.
#pragma once

#include "oplib/package/Files.h"
#include "oplib/package/Names.h"

namespace pw::oplib {

struct Parameter {
  enum class Passing : uint8_t { Tensor, List, HostArray, HostScalar };

  std::string name;
  bool isOptional = false;
  Passing passing = Passing::Tensor;
  // One for each combination.
  std::vector<ge::DataType> types;
  std::vector<ge::Format> formats;
  bool isShapedByKernel = false;
  std::optional<uint64_t> initialValue;
};

struct AttributeDefinition {
  std::string name;
  // As ops-info calls it.
  std::string type;
};

struct Definition {
  size_t combinationCount() const { return parameters().front()->types.size(); }
  // The inputs, then the outputs.
  std::vector<const Parameter *> parameters() const;

  std::string name;
  std::vector<Parameter> inputs, outputs;
  std::vector<AttributeDefinition> attributes;
  std::vector<std::string> socs;
  std::string tilingStruct, tilingDeclarations;
  llvm::json::Value opsInfo = nullptr;
};

bool isIdentifier(StringRef name);

// From what `pwDescribeOperators` has written.
std::vector<Definition> readDefinitions(const Path &description);

} // namespace pw::oplib
