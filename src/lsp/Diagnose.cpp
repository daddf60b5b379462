#include "lsp/Diagnose.h"

#include "cli/CheckKernel.h"
#include "cli/CompileForFindings.h"
#include "cli/Diagnostics.h"
#include "cli/Files.h"
#include "lsp/Columns.h"
#include "report/Json.h"

#include <mlir/Tools/lsp-server-support/SourceMgrUtils.h>

namespace pw::lsp {
namespace {

namespace json = llvm::json;
using llvm::lsp::Range;
using llvm::lsp::URIForFile;
using Level = llvm::lsp::DiagnosticSeverity;

struct Attempt {
  Attempt(const URIForFile &uri, StringRef text, const PipelineOptions &options)
      : uri(uri), findings(compileForFindings(kernel, textBufferOf({text.begin(), text.end()}, uri.file()), options)),
        compiles(!hasErrors(findings)) {
    addCheckerFindings(kernel, options, findings);
  }

  json::Array diagnostics();
  json::Object diagnosticOf(const Finding &finding, Level level);
  Range rangeOf(const FindingLocation &place);

  const URIForFile &uri;
  Kernel kernel;
  std::vector<Finding> findings;
  bool compiles;
};

// The token that starts there.
Range Attempt::rangeOf(const FindingLocation &place) {
  const std::optional<std::string_view> line =
      place.line > 0 && place.file == kernel.name() ? sourceLineOf(kernel.source, place.line) : std::nullopt;
  if (!line)
    return {};
  const size_t start = std::min<size_t>(std::max(place.column, 1U) - 1, line->size());
  size_t end = start;
  if (start < line->size())
    end = mlir::lsp::convertTokenLocToRange(SMLoc::getFromPointer(&(*line)[start]), "$-.").End.getPointer() -
          line->data();
  const auto positionAt = [&](size_t offset) {
    return llvm::lsp::Position(place.line - 1, withOneBytePerColumn(line->substr(0, offset)).size());
  };
  return {positionAt(start), positionAt(end)};
}

json::Object Attempt::diagnosticOf(const Finding &finding, Level level) {
  const FindingLocation main = finding.locations.empty() ? FindingLocation() : finding.locations.front();
  std::string message = finding.message;
  for (const std::string &more :
       {main.note, finding.fix, main.generatedFrom.empty() ? "" : "generated from " + main.generatedFrom})
    if (!more.empty())
      message += '\n' + more;
  json::Array related;
  for (const FindingLocation &place : llvm::drop_begin(finding.locations, finding.locations.empty() ? 0 : 1))
    related.push_back(json::Object{{"location", json::Object{{"uri", uri}, {"range", rangeOf(place)}}},
                                   {"message", jsonText(place.note)}});
  // LLVM's struct for this has no code.
  json::Object diagnostic{
      {"range", rangeOf(main)}, {"severity", static_cast<int>(level)}, {"code", jsonText(nameOf(finding.kind))},
      {"source", "pipewright"}, {"message", jsonText(message)},        {"relatedInformation", std::move(related)}};
  if (finding.kind == FindingKind::IdleSync)
    diagnostic["tags"] = json::Array{llvm::lsp::DiagnosticTag::Unnecessary};
  return diagnostic;
}

json::Array Attempt::diagnostics() {
  json::Array all;
  for (const Finding &finding : findings) {
    const bool isAdvice = finding.kind == FindingKind::IdleSync || finding.kind == FindingKind::Undecided;
    const bool isError = !compiles && finding.severity == Severity::Error;
    all.push_back(diagnosticOf(finding, isError ? Level::Error : isAdvice ? Level::Information : Level::Warning));
  }
  return all;
}

} // namespace

json::Array diagnose(const URIForFile &uri, StringRef text, const PipelineOptions &options) {
  Attempt first(uri, text, options);
  // A file that did not verify has no module to ask.
  if (first.compiles || options.arch || text.contains(kTargetArchAttr))
    return first.diagnostics();
  PipelineOptions forA5 = options;
  forA5.arch = Arch::A5;
  Attempt second(uri, text, forA5);
  if (!second.compiles)
    return first.diagnostics();
  Finding reason = *llvm::find_if(first.findings, [](const Finding &each) { return each.severity == Severity::Error; });
  reason.message = "this file compiles only with --pto-arch=a5; for a3, " + reason.message;
  json::Array all = second.diagnostics();
  all.push_back(first.diagnosticOf(reason, Level::Information));
  return all;
}

} // namespace pw::lsp
