#include "device/Launch.h"

#include "device/Deadlock.h"
#include "device/race/RaceDetector.h"

namespace pw::device {
namespace {

constexpr uint64_t kStepsBetweenProgress = 4096;

unsigned vectorCountOf(const Kernel &kernel) {
  if (!kernel.vector)
    return 0;
  if (kernel.vectorCores != 0)
    return std::min(kernel.vectorCores, kCoresPerBlock - 1);
  return kernel.cube ? 2 : 1;
}

void resume(CoreState &core) {
  core.stalled = Stall::None;
  core.fiber->resume();
}

} // namespace

std::vector<Finding> Device::launch(const Kernel &kernel, unsigned blockCount, unsigned rankCount) {
  if (!kernel.cube && !kernel.vector)
    return {};
  Launch launch(*this, kernel, blockCount, rankCount, observers);
  std::vector<Finding> findings = launch.run();
  stepsTaken += launch.stepsTaken();
  return findings;
}

Launch::Launch(Device &device, const Kernel &kernel, unsigned blockCount, unsigned rankCount,
               std::vector<Observer *> observers)
    : device(device), arch(device.arch()), sanitizes(device.options().sanitize), blockCount(blockCount),
      vectorCount(vectorCountOf(kernel)), observers(std::move(observers)), kernel(kernel), perRank(rankCount) {
  if (!sanitizes)
    return;
  races = std::make_unique<RaceDetector>(RaceRules{arch, device.options().trustLongVectorOps}, reporter,
                                         [this] { return collectCuts(); });
  this->observers.push_back(races.get());
}

// Unwinding a kernel runs its destructors, which may still look at any core.
Launch::~Launch() {
  forEachCore([](CoreState &core) { core.fiber.reset(); });
  backlog.finish();
}

std::vector<Finding> Launch::run() {
  try {
    schedule();
  } catch (const Halt &) {
    return reporter.take();
  }
  return reporter.take();
}

void Launch::schedule() {
  while (true) {
    if (giveTurns())
      continue;
    if (const std::optional<unsigned> rank = rankToStartBlock()) {
      startBlock(*rank);
    } else if (resident.empty()) {
      return;
    } else if (!giveWay(Stall::AwaitsData) && !giveWay(Stall::CounterFull)) {
      reportDeadlock(*this);
      return;
    }
  }
}

bool Launch::giveTurns() {
  bool hasMoved = false;
  for (auto block = resident.begin(); block != resident.end();) {
    bool hasEnded = true;
    for (CoreState *core : block->cores) {
      reporter.subject = core->id.kind();
      hasMoved |= core->pipes.advance();
      if (!core->fiber->hasEnded() && (core->stalled == Stall::None || core->canResume())) {
        resume(*core);
        hasMoved = true;
      }
      hasEnded &= core->fiber->hasEnded();
    }
    if (hasEnded) {
      endBlock(*block);
      block = resident.erase(block);
      hasMoved = true;
    } else {
      ++block;
    }
  }
  return hasMoved;
}

bool Launch::giveWay(Stall reason) {
  bool hasMoved = false;
  forEachCore([&](CoreState &core) {
    if (core.stalled != reason)
      return;
    reporter.subject = core.id.kind();
    core.pipes.advance();
    resume(core);
    hasMoved = true;
  });
  return hasMoved;
}

std::optional<unsigned> Launch::rankToStartBlock() const {
  bool looksAtMemory = false;
  forEachCore([&](const CoreState &core) { looksAtMemory |= core.isPolling; });
  if (!resident.empty() && !looksAtMemory && !crossCore.awaitsOtherBlocks())
    return std::nullopt;
  std::optional<unsigned> next;
  for (unsigned rank = 0; rank < perRank.size(); ++rank) {
    const unsigned started = perRank[rank].blocksStarted;
    const bool hasRoom = perRank[rank].blocksResident() < std::max(device.options().residentBlocks, 1U);
    if (started < blockCount && hasRoom && (!next || started < perRank[*next].blocksStarted))
      next = rank;
  }
  return next;
}

void Launch::startBlock(unsigned rank) {
  const unsigned number = (rank * CoreId::kBlocksPerRank) + perRank[rank].blocksStarted++;
  Block &block = resident.emplace_back();
  for (unsigned slot = kernel.cube ? 0 : 1; slot <= vectorCount; ++slot) {
    auto &spares = spareStorage[slot];
    if (spares.empty())
      spares.push_back(std::make_unique<CoreStorage>());
    for (LocalMemory &memory : spares.back()->memories)
      memory.forget();
    const CoreId id{number, static_cast<uint8_t>(slot), /*hasPeers=*/perRank.size() > 1};
    block.slots[slot] = std::make_unique<CoreState>(*this, block, id, std::move(spares.back()),
                                                    slot == 0 ? kernel.cube : kernel.vector);
    spares.pop_back();
    block.cores.push_back(block.coreAt(slot));
  }
}

void Launch::endBlock(Block &block) {
  crossCore.endBlock(block.cores);
  ++perRank[block.cores.front()->id.rank()].blocksEnded;
  for (CoreState *core : block.cores)
    spareStorage[core->id.slot].push_back(std::move(core->storage));
  for (Observer *observer : observers)
    observer->onBlockEnd(block.cores.front()->id.block);
}

void Launch::passCheckpoint(CoreState &core) {
  const Options &options = device.options();
  if (options.stepLimit != 0 && steps > options.stepLimit)
    core.fail(FindingKind::StepLimit, text({"stopped here after ", options.stepLimit, " steps; a loop may never end"}));
  if (options.onProgress && nextCheckpoint != 0) {
    Progress progress{.steps = steps};
    for (const Rank &rank : perRank) {
      progress.blocksDone += rank.blocksEnded;
      progress.blockCount += blockCount;
    }
    options.onProgress(progress);
  }
  nextCheckpoint = steps + kStepsBetweenProgress;
  if (options.stepLimit != 0 && options.stepLimit < nextCheckpoint)
    nextCheckpoint = options.stepLimit + 1;
}

Cuts Launch::collectCuts() const {
  Cuts cuts;
  crossCore.addTo(cuts);
  const auto addCounters = [&](std::span<const Channel> counters) {
    for (const Channel &counter : counters)
      for (const Token &token : counter.tokens)
        token.clock.addTo(cuts);
  };
  forEachCore([&](const CoreState &core) {
    core.pipes.addTo(cuts);
    core.flags.addTo(cuts);
    core.locks.addTo(cuts);
    addCounters(core.counters.crossCore);
    addCounters(core.counters.intraBlock);
    for (const Origin &copy : core.copies)
      cuts.epochs.push_back(copy.issued);
  });
  return cuts;
}

} // namespace pw::device
