// Runs the host's tools side by side, in a scratch folder that is removed afterwards.
#pragma once

#include "cc/CommandLine.h"

#include <llvm/Support/MemoryBuffer.h>

namespace pw::cc {

struct Job {
  Words command;
  // The builds of one source mostly fail alike, so only the first that fails for a subject is heard.
  std::string subject;
};

// A failure that a tool has explained already.
class ToolFailure : public llvm::ErrorInfo<ToolFailure> {
public:
  static inline char ID = 0; // NOLINT(readability-identifier-naming): LLVM looks for this name.

  void log(llvm::raw_ostream &out) const override {}
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }
};

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const std::string &path);
llvm::Error writeFile(const std::string &path, llvm::StringRef text);

class Jobs {
public:
  explicit Jobs(bool isVerbose) : isVerbose(isVerbose) {}
  Jobs(const Jobs &) = delete;
  Jobs &operator=(const Jobs &) = delete;
  ~Jobs();

  llvm::Error makeScratchFolder();
  // A new name each time, which ends in `suffix`.
  std::string scratchFile(llvm::StringRef suffix);

  // Passes on what they print, in their order.
  llvm::Error run(llvm::ArrayRef<Job> jobs);

private:
  bool isVerbose;
  std::string folder;
  unsigned fileCount = 0;
};

} // namespace pw::cc
