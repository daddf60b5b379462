// What the steps of `pipewright op build` share: the compiler with the user's flags, and a folder for what they make.
#pragma once

#include "cc/Driver.h"
#include "cc/Jobs.h"
#include "oplib/package/Files.h"

namespace pw::oplib {

// As the status of a Failure, the command's exit status. A Failure without a message has been explained by a tool.
inline constexpr int kFaultyProject = 1;
inline constexpr int kCannotStart = 2;

void require(llvm::Error error);
template <typename Value>
Value require(llvm::Expected<Value> value) {
  if (!value)
    require(value.takeError());
  return std::move(*value);
}

// These make the file's folder too.
void writeText(const Path &path, StringRef text);
void writeJson(const Path &path, const llvm::json::Value &value);

class Workshop {
public:
  Workshop(const cc::CommandLine &userFlags, cc::PtoCompiler compilePto);

  // The user's flags, after our own.
  cc::CommandLine commandLineOf(const cc::Words &words) const;
  // As `pipewright cc WORDS -o OUTPUT`.
  void compile(cc::Words words, const Path &output) const;
  void compileSharedObject(cc::Words words, const Path &output) const;
  std::string writeScratch(StringRef suffix, StringRef text);
  // Builds a program, and runs it with these words and the name of a new file, which it gives.
  std::string runProgram(const cc::Words &sourcesAndFlags, cc::Words arguments);

  const cc::CommandLine &userFlags;
  const cc::PtoCompiler compilePto;
  cc::Jobs jobs;
};

} // namespace pw::oplib
