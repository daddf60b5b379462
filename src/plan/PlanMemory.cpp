// Turns the lifetimes of each function into one placement problem for each memory.
//
// Functions joined by calls are planned together. Their reserved buffers come first and stay for good, since the other
// core may fill them at any time. Then callees are planned before their callers, which keep clear of a callee's bytes
// during the call.
#include "dialect/CallGraph.h"
#include "dialect/FifoOps.h"
#include "plan/HandSync.h"
#include "plan/OverflowReport.h"
#include "plan/Plan.h"
#include "target/PrefetchScratch.h"
#include "target/TableAccess.h"

#include <deque>
#include <map>

namespace pw {
namespace {

using placement::Interval;
using placement::Reuse;

struct FunctionPlan {
  func::FuncOp function;
  Lifetimes lifetimes;
  // One for each of `lifetimes.used`.
  placement::Offsets addresses;
  // The end of its own tiles and its callees' in each memory.
  std::map<Memory, int64_t> tops;
  bool usesLibraryScratch = false;
  MemorySet reused;
};

std::vector<Interval> merged(std::vector<Interval> intervals) {
  std::ranges::sort(intervals, {}, &Interval::first);
  std::vector<Interval> disjoint;
  for (const Interval interval : intervals) {
    if (!disjoint.empty() && disjoint.back().overlaps(interval))
      disjoint.back().last = std::max(disjoint.back().last, interval.last);
    else
      disjoint.push_back(interval);
  }
  return disjoint;
}

class GroupPlanner {
public:
  GroupPlanner(ArrayRef<func::FuncOp> group, const CallGraph &calls, const PlanOptions &options)
      : group(group), calls(calls), options(options), arch(archOf(group.front())) {}

  LogicalResult run() {
    if (failed(findLifetimes()) || failed(placeReservedBuffers()))
      return failure();
    for (const Memory memory : kLocalMemories)
      if (failed(placeTiles(memory)))
        return failure();
    for (const FunctionPlan &plan : plans)
      apply(plan);
    return success();
  }

private:
  LogicalResult placeReservedBuffers() {
    const SmallVector<FifoBytes> fifos = fifoBytesOf(group);
    for (const auto &[op, memory, range] : fifos)
      if (range)
        fifoRanges[memory].push_back(*range);
    for (const FifoBytes &fifo : fifos)
      if (auto reserved = dyn_cast<ReserveBufferOp>(fifo.op); reserved && failed(place(reserved)))
        return failure();
    return success();
  }

  LogicalResult place(ReserveBufferOp reserved) {
    const Memory memory = reserved.getLocation();
    const int64_t capacity = plannableBytesOf(memory, arch);
    std::vector<ByteRange> &taken = fifoRanges[memory];
    llvm::sort(taken);
    const int64_t size = llvm::alignTo(std::min(reserved.getSize(), capacity), alignmentOf(memory));
    const int64_t base =
        placement::lowestFit({.size = size, .alignment = alignmentOf(memory)}, prefetchBytes[memory], taken);
    if (reserved.getSize() > capacity - base)
      return emitError(reserved.getLoc())
             << describe(memory) << " overflow: " << reserved.getSize() << " bytes are reserved here, and "
             << nameOf(arch) << " has " << capacity - base << " beside other FIFO slots";
    taken.push_back({base, base + size});
    reserved.setAutoAlloc(false);
    reserved.setBaseAttr(Builder(reserved.getContext()).getI32IntegerAttr(base));
    return success();
  }

  LogicalResult findLifetimes() {
    func::CallOp recursion;
    for (const func::FuncOp function : group) {
      FailureOr<Lifetimes> lifetimes = lifetimesOf(function, arch);
      if (failed(lifetimes))
        return failure();
      FunctionPlan plan{.function = function, .lifetimes = std::move(*lifetimes)};
      if (plan.lifetimes.usesPrefetchScratch)
        prefetchBytes[Memory::Vec] = kPrefetchScratchBytes;
      plan.addresses.resize(plan.lifetimes.used.size());
      for (const auto &[call, steps] : plan.lifetimes.calls) {
        const FunctionPlan *callee = planOfCallee(call);
        if (callee && callee->usesLibraryScratch)
          plan.lifetimes.libraryScratchUses.push_back(steps);
        if (!callee && !calls.calleeOf(call).isExternal())
          recursion = call;
      }
      plan.usesLibraryScratch = !plan.lifetimes.libraryScratchUses.empty();
      runsSimtCode |= plan.lifetimes.runsSimtCode;
      planOf[function] = &plans.emplace_back(std::move(plan));
    }
    if (recursion && llvm::any_of(plans, [](const FunctionPlan &plan) { return !plan.lifetimes.used.empty(); }))
      return recursion.emitOpError("is recursive, so the tiles of these functions cannot have fixed addresses");
    return success();
  }

  const FunctionPlan *planOfCallee(func::CallOp call) const { return planOf.lookup(calls.calleeOf(call)); }

  // Callees spread out like any function, unless that leaves a caller too little room.
  LogicalResult placeTiles(Memory memory) {
    const auto placeAll = [&](Reuse ofCallees, Reuse ofOthers, bool reports) {
      return llvm::all_of(plans, [&](FunctionPlan &plan) {
        return succeeded(place(plan, memory, calls.isCalled(plan.function) ? ofCallees : ofOthers, reports));
      });
    };
    if (!options.reuse)
      return success(placeAll(Reuse::Never, Reuse::Never, /*reports=*/true));
    return success(placeAll(Reuse::AsNeeded, Reuse::AsNeeded, /*reports=*/plans.size() == 1) ||
                   (plans.size() > 1 && placeAll(Reuse::Eagerly, Reuse::AsNeeded, /*reports=*/true)));
  }

  LogicalResult place(FunctionPlan &plan, Memory memory, Reuse reuse, bool reports) {
    const Lifetimes &lifetimes = plan.lifetimes;
    placement::Problem problem{.capacity = plannableBytesOf(memory, arch)};
    SmallVector<const Lifetime *> buffers;
    std::vector<size_t> bufferOf(lifetimes.used.size());
    for (const auto [index, lifetime] : llvm::enumerate(lifetimes.used)) {
      if (lifetime.memory != memory)
        continue;
      bufferOf[index] = buffers.size();
      buffers.push_back(&lifetime);
      problem.buffers.push_back({lifetime.bytes, alignmentOf(memory), lifetime.live, lifetime.timing});
    }
    for (const auto [source, result] : lifetimes.inPlace)
      if (lifetimes.used[result].memory == memory)
        problem.inPlace.push_back({bufferOf[source], bufferOf[result]});
    int64_t &top = plan.tops[memory] = 0;
    SmallVector<Obstacle> obstacles = calleeObstacles(plan, memory);
    for (const Obstacle &obstacle : obstacles)
      top = std::max(top, obstacle.range.size);
    addReservedObstacles(plan, memory, obstacles);
    for (const Obstacle &obstacle : obstacles)
      problem.fixed.push_back(obstacle.range);

    const placement::Result result = placement::place(problem, {.reuse = reuse, .largestFirst = options.largestFirst});
    if (result.overflow) {
      if (reports)
        reportOverflow(*result.overflow, lifetimes.ops[result.overflow->step], memory, buffers, obstacles);
      return failure();
    }
    for (const auto [lifetime, offset] : llvm::zip_equal(buffers, result.offsets)) {
      plan.addresses[lifetime - lifetimes.used.data()] = offset;
      top = std::max(top, offset + lifetime->bytes);
    }
    if (result.mayShareBytes)
      plan.reused.insert(memory);
    return success();
  }

  SmallVector<Obstacle> calleeObstacles(const FunctionPlan &plan, Memory memory) const {
    std::map<int64_t, std::vector<Interval>> callsByTop;
    for (const auto &[call, steps] : plan.lifetimes.calls)
      if (const FunctionPlan *callee = planOfCallee(call); callee && callee->tops.contains(memory))
        callsByTop[callee->tops.at(memory)].push_back(steps);
    callsByTop.erase(0);
    SmallVector<Obstacle> obstacles;
    for (auto &[top, steps] : callsByTop)
      obstacles.push_back({{.size = top, .held = merged(std::move(steps))}, "the tiles of a called function"});
    return obstacles;
  }

  void addReservedObstacles(const FunctionPlan &plan, Memory memory, SmallVector<Obstacle> &obstacles) {
    const Interval whole{0, static_cast<placement::Step>(plan.lifetimes.ops.size()) - 1};
    for (const auto [begin, end] : fifoRanges[memory])
      obstacles.push_back({{begin, end - begin, {whole}}, "the slots of a FIFO"});
    if (prefetchBytes[memory] > 0)
      obstacles.push_back({{0, prefetchBytes[memory], {whole}}, "the scratch of tprefetch_async"});
    if (memory == Memory::Vec && plan.usesLibraryScratch)
      obstacles.push_back({{kLibraryScratchStart, kLibraryScratchBytes, merged(plan.lifetimes.libraryScratchUses)},
                           "the library's scratch"});
    if (memory == Memory::Vec && runsSimtCode)
      obstacles.push_back({{kVecBytesBesideSimt, plannableBytesOf(memory, arch) - kVecBytesBesideSimt, {whole}},
                           "the cache of SIMT code"});
  }

  static void apply(const FunctionPlan &plan) {
    AddressConstants constants(plan.function);
    for (const auto [lifetime, address] : llvm::zip_equal(plan.lifetimes.used, plan.addresses))
      for (const Allocation allocation : lifetime.allocations)
        allocation.setAddress(constants.of(address));
    for (const Allocation allocation : plan.lifetimes.unused)
      allocation.setAddress(constants.of(0));
    for (const Memory memory : kLocalMemories)
      if (plan.reused.contains(memory) && hasHandWrittenFlags(plan.function))
        emitWarning(plan.function->getLoc())
            << "tiles must share bytes to fit in " << describe(memory)
            << ", and this function's hand-written flags may not order that reuse; remove the flags and use "
               "--enable-insert-sync, or give the addresses at level3";
  }

  ArrayRef<func::FuncOp> group;
  const CallGraph &calls;
  const PlanOptions &options;
  Arch arch;
  std::map<Memory, std::vector<ByteRange>> fifoRanges;
  // At the start of each memory.
  std::map<Memory, int64_t> prefetchBytes;
  std::deque<FunctionPlan> plans;
  bool runsSimtCode = false;
  DenseMap<func::FuncOp, FunctionPlan *> planOf;
};

} // namespace

LogicalResult planMemory(ModuleOp module, const PlanOptions &options) {
  if (options.addressesGiven)
    return success();
  const CallGraph calls(module);
  return success(llvm::all_of(calls.groups(), [&](ArrayRef<func::FuncOp> group) {
    return succeeded(GroupPlanner(group, calls, options).run());
  }));
}

} // namespace pw
