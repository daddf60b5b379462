#include "cli/CompileForFindings.h"

#include "cli/Files.h"
#include "dialect/FindingLocations.h"
#include "dialect/Reader.h"

namespace pw {

static Finding findingOf(Diagnostic &diagnostic) {
  Finding finding{.kind = FindingKind::Compile,
                  .severity =
                      diagnostic.getSeverity() == DiagnosticSeverity::Error ? Severity::Error : Severity::Warning,
                  .message = diagnostic.str(),
                  .locations = {findingLocationOf(diagnostic.getLocation())}};
  for (const Diagnostic &note : diagnostic.getNotes())
    finding.locations.push_back(findingLocationOf(note.getLocation(), note.str()));
  return finding;
}

static Finding findingOf(const AddressFault &fault) {
  Finding finding{.kind =
                      fault.kind == AddressFault::Kind::Misaligned ? FindingKind::Misaligned : FindingKind::OutOfBounds,
                  .message = fault.message,
                  .locations = {findingLocationOf(fault.op->getLoc())}};
  if (fault.window)
    finding.locations.push_back(findingLocationOf(fault.window->getLoc(), "the window is made here"));
  return finding;
}

std::vector<Finding> collectFindings(Kernel &kernel, function_ref<void(std::vector<Finding> &)> work) {
  std::vector<Finding> findings;
  const ScopedDiagnosticHandler collect(&kernel.context,
                                        [&](Diagnostic &diagnostic) { findings.push_back(findingOf(diagnostic)); });
  work(findings);
  for (Finding &finding : findings)
    for (FindingLocation &place : finding.locations)
      if (place.file.empty())
        place.file = kernel.name();
  return findings;
}

std::vector<Finding> compileForFindings(Kernel &kernel, std::unique_ptr<llvm::MemoryBuffer> text,
                                        const PipelineOptions &options) {
  return collectFindings(kernel, [&](std::vector<Finding> &findings) {
    const auto collectAddressFaults = [&](ModuleOp module) {
      for (const AddressFault &fault : findAddressFaults(module))
        findings.push_back(findingOf(fault));
      return failure(hasErrors(findings));
    };
    // A failure is among the findings.
    if (kernel.parse(std::move(text), options.arch))
      (void)runPipeline(*kernel.module, options, collectAddressFaults);
  });
}

std::optional<std::vector<Finding>> compileForFindings(Kernel &kernel, StringRef path, const PipelineOptions &options) {
  std::unique_ptr<llvm::MemoryBuffer> text;
  if (reportFileError(path, readText(path, kMaxSourceBytes).moveInto(text)))
    return std::nullopt;
  return compileForFindings(kernel, std::move(text), options);
}

} // namespace pw
