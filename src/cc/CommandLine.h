// Sorts the words of a compiler's command line by the step that needs them.
#pragma once

#include "cc/Cores.h"
#include "target/Arch.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace pw::cc {

using Words = std::vector<std::string>;

enum class Language : uint8_t { Cxx, C, Pto };

struct Source {
  std::string path;
  Language language = Language::Cxx;
  // Where its object goes among the linker's words.
  size_t linkPlace = 0;
};

struct CommandLine {
  std::vector<Source> sources;
  std::string output;
  // The host's; empty for the default.
  std::string compiler;
  std::optional<Arch> arch;
  std::optional<Cores> cores;
  bool compilesOnly = false;
  bool isVerbose = false;
  bool wantsHelp = false;

  std::string standard = "-std=c++17";
  // For every step.
  Words common;
  Words preprocessor;
  // Objects, libraries and flags, in their order.
  Words linker;
  // -MD and its kin, except -MF.
  Words dependencies;
  std::string dependencyFile;
  bool namesDependencyTarget = false;
  // For the compiler of `.pto` sources.
  Words ptoas;
};

// Nothing for an input of the linker. `stated` is the value of the last -x.
std::optional<Language> languageOf(llvm::StringRef path, llvm::StringRef stated = "none");

// `wordsOfPtoasFlag` says how many words a flag of that name takes, itself included; 0 if ptoas has no such flag.
llvm::Expected<CommandLine> parseCommandLine(llvm::ArrayRef<const char *> arguments,
                                             llvm::function_ref<unsigned(llvm::StringRef)> wordsOfPtoasFlag);

} // namespace pw::cc
