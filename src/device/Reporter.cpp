#include "device/Reporter.h"

namespace pw::device {

bool Reporter::isNew(FindingKind kind, const Site *site, const Site *other) {
  if (std::less<>()(site, other))
    std::swap(site, other);
  return seen.insert({kind, site, other}).second;
}

void Reporter::add(Epoch cause, Finding finding) {
  finding.isOnCubeCore = subject == CoreKind::Cube;
  findings.emplace_back(cause, std::move(finding));
}

void Reporter::addAt(const Origin &origin, FindingKind kind, const std::string &message, Severity severity) {
  if (isNew(kind, origin.site))
    add(origin.issued, {kind, severity, text({message, " (", describe(origin), ")"}), {locate(*origin.site)}});
}

void Reporter::failAt(const Origin &origin, FindingKind kind, const std::string &message) {
  seen.clear();
  addAt(origin, kind, message);
  throw Halt();
}

std::vector<Finding> Reporter::take() {
  // Of two findings about one instruction, the one about its data may follow from the other.
  std::multimap<std::pair<Epoch, bool>, Finding *> byCause;
  for (auto &[cause, finding] : findings) {
    const bool isAboutData = finding.kind == FindingKind::Uninitialized || finding.kind == FindingKind::StaleCache;
    byCause.emplace(std::pair(cause, isAboutData), &finding);
  }
  std::vector<Finding> ordered;
  ordered.reserve(findings.size());
  for (const auto &[cause, finding] : byCause)
    ordered.push_back(std::move(*finding));
  findings.clear();
  return ordered;
}

std::string text(std::initializer_list<Piece> pieces) {
  std::string joined;
  for (const Piece &piece : pieces)
    joined += piece.view();
  return joined;
}

std::string describe(CoreId core) {
  return text({core.kind() == CoreKind::Cube ? "cube core" : text({"vector core ", core.slot - 1}), " of block ",
               core.blockInRank(), core.hasPeers ? text({" of rank ", core.rank()}) : ""});
}

std::string describe(const Origin &origin) {
  std::string words = describe(origin.core);
  for (uint32_t level = 0; level < origin.iteration.keptDepth(); ++level)
    words += text({level == 0 ? ", iteration " : ".", origin.iteration.trips[level]});
  return words;
}

std::string describe(ByteRange range, Memory memory, const Buffer *buffer) {
  return text({"bytes [", range.begin, ", ", range.end, ") of ", hardwareNameOf(memory),
               buffer ? text({" buffer '", buffer->name(), "'"}) : ""});
}

std::string_view verbOf(AccessKind kind) {
  constexpr std::array<std::string_view, 5> kVerbs{"reads", "writes", "updates", "overwrites", "atomically adds to"};
  return kVerbs[static_cast<size_t>(kind)];
}

FindingLocation locate(const Site &site, std::string note) {
  const Site *source = site.generatedFrom;
  return {std::string(site.file), site.line, site.column, std::move(note),
          source ? text({source->file, ":", source->line, ":", source->column}) : ""};
}

} // namespace pw::device
