// The flags of ptoas that say which file to compile and how. Every command that takes a kernel has them.
#pragma once

#include "cli/Commands.h"
#include "cli/Pipeline.h"

#include <llvm/Support/CommandLine.h>

namespace pw {

// `--help` lists the flags of this category alone.
llvm::cl::OptionCategory &flagCategory();

class KernelFlags {
public:
  enum class Inputs : uint8_t { None, One, Many };

  explicit KernelFlags(Inputs count = Inputs::One);
  ~KernelFlags();

  // Parses every flag that exists at the time. Prints the error and returns nothing if one is wrong.
  std::optional<PipelineOptions> parse(const char *command, StringRef overview, Arguments arguments);

  const std::string &inputPath() const { return *inputs.begin(); }
  ArrayRef<std::string> inputPaths() const { return inputs; }

private:
  struct Values;

  Inputs count;
  llvm::cl::list<std::string> inputs;
  std::unique_ptr<Values> values;
};

} // namespace pw
