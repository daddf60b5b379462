#pragma once

#include "cli/Pipeline.h"

#include <mlir/IR/OwningOpRef.h>

namespace pw {

// A `.pto` file, with all that must live as long as its IR. Diagnostics go to stderr.
struct Kernel {
  Kernel();

  // False, after a message, when the file cannot be read or is not valid IR.
  bool read(StringRef path, std::optional<Arch> arch);
  bool parse(std::unique_ptr<llvm::MemoryBuffer> text, std::optional<Arch> arch);
  // As diagnostics give it, once the text is read.
  StringRef name() const { return source.getMemoryBuffer(source.getMainFileID())->getBufferIdentifier(); }
  StringRef text() const { return source.getMemoryBuffer(source.getMainFileID())->getBuffer(); }

  llvm::SourceMgr source;
  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
};

} // namespace pw
