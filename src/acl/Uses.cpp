#include "acl/Uses.h"

#include "acl/Findings.h"
#include "acl/Settings.h"

namespace pw::acl {
namespace {

constexpr size_t kUsesKept = 64;

std::optional<device::ByteRange> conflictOf(const Use &a, const Use &b) {
  if (a.kind == b.kind && a.kind != Use::Kind::Write)
    return std::nullopt;
  for (const StridedBytes &one : a.bytes)
    for (const StridedBytes &other : b.bytes)
      if (device::overlap(one, other))
        return device::firstOverlap(one, other);
  return std::nullopt;
}

// "the kernel 'add' on stream 1 writes".
std::string describe(const Step &step, const Use &use) {
  constexpr std::array kVerbs{" reads", " writes", " adds to", " frees"};
  return text({use.site ? text({"the kernel '", use.kernel, "'"}) : use.call.name,
               step.stream == Step::kOnHost ? "" : text({" on stream ", step.stream}),
               kVerbs[static_cast<size_t>(use.kind)]});
}

FindingLocation locate(const Use &use, std::string note = {}) {
  return use.site ? device::locate(*use.site, std::move(note)) : acl::locate(use.call, std::move(note));
}

} // namespace

bool Uses::add(const std::string &allocation, const Moment &moment, Use use) {
  const std::scoped_lock lock(mutex);
  Entry added{moment.step, std::move(use)};
  std::optional<Finding> finding;
  const auto check = [&](const Entry &other) {
    // What the host does later may be done first.
    const auto &[first, second] = std::minmax<const Entry *>(
        {&other, &added}, [](auto *a, auto *b) { return a->step->issued < b->step->issued; });
    const auto bytes = finding || moment.follows(*other.step) ? std::nullopt : conflictOf(other.use, added.use);
    if (!bytes || first->step->stream == Step::kOnHost)
      return;
    finding = {FindingKind::Race,
               Severity::Error,
               text({describe(*second->step, second->use), " bytes [", bytes->begin, ", ", bytes->end, ") of ",
                     allocation, ", which stream ", first->step->stream, " may not have finished with"}),
               {locate(second->use), locate(first->use, describe(*first->step, first->use) + " them here")},
               second->step->stream == Step::kOnHost ? "synchronize that stream first"
                                                     : "record an event on that stream, and make this one wait for it"};
  };
  const bool isLive = !freed || freed->step->issued > moment.step->issued;
  if (!isLive)
    finding = {FindingKind::OutOfBounds,
               Severity::Error,
               text({describe(*added.step, added.use), " ", allocation, " after it was freed"}),
               {locate(added.use), locate(freed->use, "it was freed here")}};
  if (settings().device.sanitize) {
    if (freed)
      check(*freed);
    std::ranges::for_each(entries, check);
  }
  if (finding)
    report(*finding);

  if (added.use.kind == Use::Kind::Free) {
    freed = std::move(added);
    entries.clear();
    return isLive;
  }
  std::erase_if(entries, [&](const Entry &old) {
    return old.step->stream == added.step->stream && old.use.kind == added.use.kind &&
           std::ranges::equal(old.use.bytes, added.use.bytes, device::areSame);
  });
  entries.push_back(std::move(added));
  if (entries.size() > kUsesKept)
    entries.pop_front();
  return isLive;
}

} // namespace pw::acl
