#include "cli/Kernel.h"

#include "cli/Diagnostics.h"
#include "cli/Files.h"
#include "dialect/Reader.h"

namespace pw {

Kernel::Kernel() {
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler(
      [this](Diagnostic &diagnostic) { printDiagnostic(diagnostic, source, llvm::errs()); });
}

bool Kernel::read(StringRef path, std::optional<Arch> arch) {
  std::unique_ptr<llvm::MemoryBuffer> text;
  return !reportFileError(path, readText(path, kMaxSourceBytes).moveInto(text)) && parse(std::move(text), arch);
}

bool Kernel::parse(std::unique_ptr<llvm::MemoryBuffer> text, std::optional<Arch> arch) {
  source.AddNewSourceBuffer(std::move(text), SMLoc());
  module = readModule(source, context, arch);
  if (module && module->getBody()->empty())
    emitWarning(FileLineColLoc::get(&context, name(), 1, 1), "the file has no function");
  return static_cast<bool>(module);
}

} // namespace pw
