#include "oplib/executor/Plan.h"

#include "target/Memory.h"

namespace pw::oplib {
namespace {

constexpr uint64_t kWorkspaceAlignment = 512;
constexpr size_t kMostCachedTilingBytes = 65535;

Tiling tileAtLaunch(Library &library, const Step &step) {
  try {
    Tiling tiling = library.tile(step.call, step.choice);
    if (llvm::any_of(tiling.workspaceSizes, [](uint64_t size) { return size > 0; }))
      throw Failure(ACLNN_ERR_INNER, step.choice.kernel->path.string() + ": workspace is missing, but the tiling of " +
                                         step.call.operatorName + " asks for one");
    return tiling;
  } catch (const Failure &failure) {
    throw Failure(failure.status == ACLNN_ERR_INNER_TILING_ERROR ? ACLNN_ERR_INNER_NULLPTR : failure.status,
                  failure.what());
  }
}

void prepareStep(Library &library, Step &step) {
  const KernelInfo &kernel = *step.choice.kernel;
  if (!step.tiling)
    step.tiling = tileAtLaunch(library, step);
  const Tiling &tiling = *step.tiling;
  step.function = library.functionOf(kernel, tiling.key);
  step.task = kernel.taskOf(tiling.key);
  step.aiCoreBlocks = aiCoreShareOf(tiling.blocks, kernel.coreType, library.architecture, library.catalog.cores);

  const bool hasSyncArea =
      library.architecture == kArchA3 && (kernel.syncsAcrossCores || kernel.mixKeys.contains(tiling.key));
  const std::vector<Slot> slots = slotsOf(step.call, step.workspaces, step.choice.modes);
  const SizeListRules rules{kernel.originalTilingBytes, library.architecture};
  step.block =
      packArguments(slots, hasSyncArea, tiling.bytes, kernel.checksBounds ? std::optional(rules) : std::nullopt);

  const auto dump = std::make_shared<ExceptionDump>();
  dump->operatorName = step.call.operatorName;
  dump->binaryStem = kernel.path.stem();
  dump->magic = kernel.magicName;
  dump->blocks = tiling.blocks;
  dump->tilingKey = tiling.key;
  dump->tilingBytes = tiling.bytes;
  static std::atomic<uint64_t> lastDumpIndex = 0;
  if (kernel.debugBuffer.asserts)
    dump->sizeRecord = sizeRecordOf(++lastDumpIndex, hasSyncArea, slots, step.workspaces.size());
  step.dump = dump;
}

} // namespace

uint32_t aiCoreShareOf(uint32_t blocks, StringRef coreType, unsigned architecture, CoreCounts cores) {
  if (architecture != kArch310P ||
      !llvm::is_contained<StringRef>({"MIX_AIC", "MIX_AIV", "MIX_AICORE", "MIX_VECTOR_CORE"}, coreType))
    return blocks;
  return std::min<int64_t>(blocks, llvm::divideCeilSigned(int64_t{blocks}, cores.cube + cores.vector) * cores.cube);
}

void Plan::prepare(Library &library) {
  if (isPrepared)
    return;
  for (Step &step : steps)
    prepareStep(library, step);
  isPrepared = true;
}

bool Plan::isCacheable() const {
  return llvm::all_of(steps, [](const Step &step) {
    const size_t bytes = step.tiling->bytes.size();
    return !step.choice.kernel->debugBuffer.prints && bytes > 0 && bytes <= kMostCachedTilingBytes;
  });
}

Tensor Planner::temporary(ge::DataType type, ArrayRef<int64_t> shape) {
  if (!elementCountOf(shape))
    throw Failure(ACLNN_ERR_PARAM_INVALID,
                  "the call needs a workspace of " + textOf(shape) + " elements, which is too large");
  Tensor tensor{View::dense(type, shape)};
  if (tensor.elementCount() == 0)
    return tensor;
  tensor.storage = {Address::kWorkspace, static_cast<int64_t>(plan.workspaceSize)};
  plan.workspaceSize += llvm::alignTo(tensor.bytesLeft() + kBlockBytes, kWorkspaceAlignment);
  return tensor;
}

void Planner::fill(const Tensor &tensor, InitialValue value) {
  const int64_t bytes = tensor.bytesOf(elementCountOf(tensor.layoutShape()).value_or(0));
  if (bytes == 0)
    return;
  const unsigned bits = factsOf(value.type)->bits;
  uint64_t pattern = value.bits & llvm::maskTrailingOnes<uint64_t>(bits);
  for (unsigned filled = bits; filled < 64; filled *= 2)
    pattern |= pattern << filled;
  add({"Fill",
       {},
       {Tensor{View::dense(ge::DT_UINT8, {bytes}), tensor.firstElement()}},
       {static_cast<int64_t>(pattern)}});
}

void Planner::giveWorkspaces(Step &step) {
  const KernelInfo &kernel = *step.choice.kernel;
  step.tiling = library.tile(step.call, step.choice);
  std::vector<uint64_t> sizes = step.tiling->workspaceSizes;
  // The kernel has a parameter for each, so their number is not the tiling's to choose.
  if (kernel.workspaceCount && !kernel.staticLaunch) {
    if (sizes.size() > *kernel.workspaceCount)
      throw Failure(ACLNN_ERR_INNER_TILING_ERROR,
                    llvm::formatv("{0}: workspace.num is {1}, but the tiling of {2} asks for {3}", kernel.path.string(),
                                  *kernel.workspaceCount, step.call.operatorName, sizes.size()));
    sizes.resize(*kernel.workspaceCount);
  }
  if (!sizes.empty())
    sizes.front() = llvm::SaturatingAdd(sizes.front(), kernel.debugBuffer.bytes);
  for (const uint64_t size : sizes)
    step.workspaces.push_back(temporary(ge::DT_UINT8, {static_cast<int64_t>(size)}));
}

void Planner::fillArguments(const Step &step) {
  const KernelInfo &kernel = *step.choice.kernel;
  const std::vector<Slot> slots = slotsOf(step.call, step.workspaces, step.choice.modes);
  const size_t inputSlots = slotsOf({.inputs = step.call.inputs}, {}, step.choice.modes).size();
  for (const auto &[index, value] : kernel.initialValues) {
    if (index < inputSlots || index >= slots.size())
      continue;
    if (slots[index].tensor)
      fill(*slots[index].tensor, value);
    else
      for (const std::optional<Tensor> &member : slots[index].foldedList->members)
        if (member)
          fill(*member, value);
  }
}

void Planner::add(Call call) {
  call.isDeterministic = isDeterministic;
  Step step{.call = std::move(call)};
  step.choice = library.choose(step.call);
  const KernelInfo &kernel = *step.choice.kernel;
  if (kernel.hasWorkspace())
    giveWorkspaces(step);
  const DebugBuffer &debug = kernel.debugBuffer;
  if ((debug.asserts || debug.prints) && step.workspaces.empty())
    throw Failure(ACLNN_ERR_INNER, kernel.path.string() + ": debugBufSize needs a workspace, and the kernel has none");
  // Filling for the kernel that fills would never end.
  if (step.call.operatorName != "Fill") {
    if (!kernel.initialValues.empty())
      fillArguments(step);
    if (debug.prints)
      fill({View::dense(ge::DT_UINT8, {static_cast<int64_t>(debug.bytes)}), step.workspaces.front().storage});
  }
  plan.steps.push_back(std::move(step));
}

} // namespace pw::oplib
