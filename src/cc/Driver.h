// `pipewright cc`: preprocess for each side, rewrite, compile each build, link. docs/cc.md describes it.
#pragma once

#include "cc/CommandLine.h"

namespace pw::cc {

struct PrintedKernels {
  std::string text;
  Arch arch;
};

// Gives the C++ of a `.pto` source, for the chip if one is given. Nothing, after a message, if it fails.
using PtoCompiler = llvm::function_ref<std::optional<PrintedKernels>(llvm::StringRef path, std::optional<Arch>)>;

// Prints what goes wrong, and returns the exit status.
int drive(const CommandLine &line, PtoCompiler compilePto);

} // namespace pw::cc
