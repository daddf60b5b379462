#include "device/Deadlock.h"

#include "device/Launch.h"

namespace pw::device {
namespace {

// The wait at the head of a held pipe.
struct Held {
  Pipe pipe = Pipe::S;
  const Queued *wait = nullptr;
  // The set that would end it, if one is queued, which the next link holds back.
  const Queued *set = nullptr;
};

struct Chain {
  const CoreState *core = nullptr;
  // Empty for a core that only polls.
  std::vector<Held> links;

  bool isCycle() const { return !links.empty() && links.back().set; }
  // Nothing on another core could free it.
  bool isSelfInflicted() const { return !links.empty() && links.back().wait->waitsOn->kind == Channel::Kind::Event; }
  const Held &root() const { return isCycle() ? links.front() : links.back(); }
};

Chain chainOf(const CoreState &core) {
  Chain chain{&core};
  std::optional<Pipe> next;
  const auto headOf = [&](Pipe pipe) { return &core.pipes.queueOf(pipe).front(); };
  for (const Pipe pipe : kPipes)
    if (!core.pipes.queueOf(pipe).empty() && (!next || headOf(pipe)->origin.issued < headOf(*next)->origin.issued))
      next = pipe;
  for (PipeSet seen; next && !seen.contains(*next);) {
    seen.insert(*next);
    Held &held = chain.links.emplace_back(Held{*next, headOf(*next)});
    const Channel *channel = held.wait->waitsOn;
    const std::list<Queued> &feeder = core.pipes.queueOf(channel->from);
    const auto set = std::ranges::find(feeder, channel, &Queued::sets);
    if (set == feeder.end())
      break;
    held.set = &*set;
    next = channel->from;
  }
  return chain;
}

void explainChain(const Launch &launch, const Chain &chain, std::vector<FindingLocation> &notes) {
  const CoreState &core = *chain.core;
  for (const Held &held : chain.links) {
    const Channel &channel = *held.wait->waitsOn;
    notes.push_back(locate(*held.wait->origin.site, text({held.pipe, " waits here for ", describe(channel), " (",
                                                          describe(held.wait->origin), ")"})));
    if (held.set) {
      notes.push_back(
          locate(*held.set->origin.site, text({"that flag is set here, but ", channel.from, " is held by a wait"})));
    } else if (channel.kind == Channel::Kind::Event) {
      if (const Channel *raised = core.flags.raisedNear(channel))
        notes.push_back(
            locate(*raised->tokens.front().origin.site, text({"this sets ", describe(*raised), " instead"})));
    } else if (channel.kind == Channel::Kind::CrossCore) {
      if (const Meeting *meeting = launch.crossCore.incompleteMeetingFor(core.id, channel.id)) {
        const Origin &set = meeting->arrivals.begin()->second.front().origin;
        notes.push_back(locate(
            *set.site, text({"it is set here by ", describe(set.core), ", but not by every core that must set it"})));
      }
    }
  }
  if (core.isPolling)
    notes.push_back(locate(*core.site, text({describe(core.id), " polls global memory here, at ",
                                             describe(runOf(core.polled.bytes, 0), Memory::Gm, core.polled.buffer)})));
  else if (!core.hasReturned && core.pipes.queueOf(Pipe::S).empty())
    notes.push_back(
        locate(*core.site, text({describe(core.id), " issues nothing past this point until its pipes move"})));
}

std::string whyUnmet(const Launch &launch, const Chain &chain) {
  if (chain.isCycle())
    return "the pipes wait for each other in a cycle";
  if (chain.isSelfInflicted())
    return chain.core->hasReturned ? "no set is left for it" : "no set for it is issued before the core stalls";
  std::string why = "no core that could end the wait can go on";
  for (const CoreState *other : chain.core->block.cores)
    if (other->fiber->hasEnded())
      why += text({"; ", describe(other->id), " has ended"});
  for (size_t rank = 0; rank < launch.ranks().size() && chain.links.empty(); ++rank)
    if (launch.ranks()[rank].blocksEnded == launch.blockCount)
      why += text({"; rank ", rank, " has ended"});
  const Launch::Rank &own = launch.ranks()[chain.core->id.rank()];
  if (own.blocksStarted < launch.blockCount && own.blocksResident() >= launch.device.options().residentBlocks)
    why += text({"; only ", own.blocksResident(), " of the ", launch.blockCount, " blocks can be resident"});
  return why;
}

std::string fixFor(const Chain &chain) {
  if (chain.isSelfInflicted())
    return "set the flag before this wait on every path; a wait at the top of a loop needs a set before the loop";
  if (!chain.links.empty())
    return "give every wait a set by each core that takes part, ahead of that core's own waits";
  return text({"have each sender notify the signal ahead of its own waits",
               chain.core->id.hasPeers ? "" : "; if another device is to do so, run with --ranks"});
}

} // namespace

void reportDeadlock(Launch &launch) {
  std::vector<Chain> chains;
  // A core that hangs by itself is why the others wait, so those come first.
  for (const bool isSelfInflicted : {true, false})
    launch.forEachCore([&](const CoreState &core) {
      if (Chain chain = chainOf(core); !core.fiber->hasEnded() && chain.isSelfInflicted() == isSelfInflicted)
        chains.push_back(std::move(chain));
    });
  const Chain &first = chains.front();
  const CoreState &core = *first.core;

  Finding finding{.kind = FindingKind::Deadlock};
  Origin origin{core.site, core.iteration, core.id, launch.tick()};
  std::string what = "the poll of global memory";
  if (!first.links.empty()) {
    const Held &root = first.root();
    origin = root.wait->origin;
    what = text({"the wait of ", root.pipe, " for ", describe(*root.wait->waitsOn)});
  }
  finding.message = text({what, " never ends: ", whyUnmet(launch, first), " (", describe(origin), ")"});
  finding.fix = fixFor(first);

  // Other blocks mostly repeat the story, so only those stuck somewhere else or on another rank are added.
  std::set<std::pair<const Site *, unsigned>> stuckAt;
  for (const Chain &chain : chains)
    if (stuckAt.emplace(chain.core->site, chain.core->id.rank()).second || chain.core->id.block == core.id.block)
      explainChain(launch, chain, finding.locations);
  if (first.links.size() > 1 && !first.isCycle())
    finding.locations.insert(finding.locations.begin(), locate(*origin.site));
  launch.reporter.subject = core.id.kind();
  // A wait for another core is caused by whatever went wrong there, which may have been issued later.
  launch.reporter.add(first.isSelfInflicted() ? origin.issued : launch.tick(), std::move(finding));
}

} // namespace pw::device
