#include "acl/Findings.h"

#include "acl/CodePlaces.h"
#include "acl/Lasting.h"
#include "report/Text.h"

#include <llvm/Support/MemoryBuffer.h>

#include <cstdio>
#include <map>
#include <mutex>

namespace pw::acl {
namespace {

struct Log {
  std::optional<std::string_view> lineAt(const FindingLocation &place) {
    const auto [file, isNew] = sources.try_emplace(place.file);
    if (isNew)
      if (auto opened = llvm::MemoryBuffer::getFile(place.file, /*IsText=*/true, true, /*IsVolatile=*/true))
        file->second = std::move(*opened);
    llvm::StringRef rest = file->second && place.line > 0 ? file->second->getBuffer() : "";
    for (unsigned line = 1; line < place.line && !rest.empty(); ++line)
      rest = rest.split('\n').second;
    return rest.empty() ? std::nullopt : std::optional<std::string_view>(rest.split('\n').first.rtrim());
  }

  std::mutex mutex;
  std::vector<Finding> findings;
  std::map<std::string, std::string> placeByIdentity;
  std::map<std::string, std::unique_ptr<llvm::MemoryBuffer>> sources;
};

std::string identityOf(const Finding &finding) {
  std::string identity = text({nameOf(finding.kind), nameOf(finding.severity)});
  for (const FindingLocation &place : finding.locations)
    identity += text({"\n", place.file, ":", place.line});
  return finding.locations.empty() ? identity + finding.message : identity;
}

} // namespace

std::string report(Finding finding, const std::string &kernel) {
  Log &log = lasting<Log>();
  const std::scoped_lock lock(log.mutex);
  const auto [known, isNew] = log.placeByIdentity.try_emplace(kernel + identityOf(finding));
  if (!isNew)
    return known->second;
  std::ranges::for_each(finding.locations, findLine);
  if (!finding.locations.empty())
    known->second = text({finding.locations.front().file, ":", finding.locations.front().line});
  // C++ gives lines alone, so the caret goes under the statement's start.
  for (FindingLocation &place : finding.locations)
    if (const auto line = log.lineAt(place); line && place.column == 0)
      place.column = line->find_first_not_of(" \t") + 1;
  const std::string printed = textOf(finding, [&](const FindingLocation &place) { return log.lineAt(place); });
  std::fflush(stdout);
  std::fputs((finding.locations.empty() ? "pipewright: " + printed : printed).c_str(), stderr);
  log.findings.push_back(std::move(finding));
  return known->second;
}

FindingLocation locate(const Call &call, std::string note) {
  return {.file = placeOfCall(call.returnAddress), .note = std::move(note)};
}

std::vector<Finding> findingsSoFar() {
  Log &log = lasting<Log>();
  const std::scoped_lock lock(log.mutex);
  return log.findings;
}

// A thread that the child lacks may have been changing the log, so it is neither locked nor destroyed.
void forgetFindingsOfParent() { std::construct_at(&lasting<Log>()); }

} // namespace pw::acl
