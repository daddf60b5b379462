#include "oplib/executor/Launch.h"

#include "acl/KernelRun.h"
#include "launch/BothEngines.h"
#include "oplib/executor/Profiling.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::oplib {
namespace {

void *resolve(Address address, const Bindings &bindings) {
  void *base = nullptr;
  if (address.base >= 0)
    base = bindings.tensors[address.base];
  else if (address.base == Address::kWorkspace)
    base = bindings.workspace;
  else if (address.base == Address::kSyncArea)
    requireSuccess(aclrtGetHardwareSyncAddr(&base));
  return base ? static_cast<std::byte *>(base) + address.bytes : nullptr;
}

void queue(const Step &step, acl::LaunchRequest request, Task task, aclrtStream stream) {
  const uint32_t blocks = request.blocks;
  const std::optional<uint64_t> start = startProfiledLaunch();
  try {
    acl::queueLaunch(std::move(request), stream);
  } catch (const acl::Refusal &refusal) {
    throw Failure(ACLNN_ERR_RUNTIME_ERROR,
                  "the launch of " + step.call.operatorName + " is refused: " + refusal.message);
  }
  if (start)
    reportLaunch(step, task, blocks, *start);
}

void queueOnBothEngines(const Step &step, const acl::LaunchRequest &whole, aclrtStream stream) {
  requireSuccess(launch::runOnBothEngines(stream, [&](aclrtStream on, aclrtEngineType engine) {
    const bool isVector = engine == ACL_RT_ENGINE_TYPE_AIV;
    acl::LaunchRequest part = whole;
    part.engine = engine;
    part.blockOffset = isVector ? step.aiCoreBlocks : 0;
    part.blocks = isVector ? whole.blocks - step.aiCoreBlocks : step.aiCoreBlocks;
    queue(step, std::move(part), {isVector ? TaskType::Aiv : TaskType::AiCore}, on);
    return ACL_SUCCESS;
  }));
}

void download(void *to, const void *from, size_t bytes, aclrtStream stream) {
  requireSuccess(aclrtSynchronizeStream(stream));
  requireSuccess(aclrtMemcpy(to, bytes, from, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
}

// Kernels set bit 31 of the rank to say that the words have 64 bits.
void readShapes(const Call &call, const Bindings &bindings, aclrtStream stream) {
  std::vector<int64_t> words(call.outShapes->elementCount());
  download(words.data(), resolve(call.outShapes->storage, bindings), words.size() * sizeof(int64_t), stream);
  for (const auto &[index, output] : llvm::enumerate(call.shapedOutputs)) {
    const ArrayRef<int64_t> written = ArrayRef(words).slice(index * kOutShapeWords, kOutShapeWords);
    const uint64_t rank = written.front() & ~(int64_t{1} << 31);
    const Tensor &tensor = *call.outputs[output].firstTensor();
    const ArrayRef<int64_t> shape = written.drop_front().take_front(rank);
    if (rank >= kOutShapeWords || elementCountOf(shape).value_or(INT64_MAX) > tensor.elementCount())
      throw Failure(ACLNN_ERR_INNER_INFERSHAPE_ERROR,
                    llvm::formatv("the kernel of {0} gives output {1} the rank {2} and the sides {3}, which do not fit "
                                  "its tensor of {4}",
                                  call.operatorName, output, rank, textOf(shape), textOf(tensor.shape)));
    bindings.reshape(tensor.storage.base, shape);
  }
}

} // namespace

void printDebugBuffer(const void *buffer, size_t bytes, aclrtStream stream, StringRef operatorName) {
  if (!buffer || bytes == 0)
    return;
  std::string content(bytes, '\0');
  download(content.data(), buffer, bytes, stream);
  for (const StringRef text : llvm::split(content, '\0'))
    if (!text.empty())
      std::puts(("[" + operatorName + "] " + text.rtrim('\n')).str().c_str());
}

void launchStep(const Step &step, const Bindings &bindings, aclrtStream stream) {
  acl::LaunchRequest request{.function = step.function,
                             .blocks = step.tiling->blocks,
                             .dynamicUbBytes = step.tiling->dynamicUbBytes,
                             .arguments = step.block.bytes,
                             .placeHolders = step.block.placeHolders,
                             .faultNote = step.dump};
  for (const auto &[offset, address] : step.block.relocations) {
    const void *pointer = resolve(address, bindings);
    std::memcpy(&request.arguments[offset], static_cast<const void *>(&pointer), sizeof pointer);
  }
  if (step.aiCoreBlocks < step.tiling->blocks)
    queueOnBothEngines(step, request, stream);
  else
    queue(step, std::move(request), step.task, stream);

  if (const DebugBuffer &debug = step.choice.kernel->debugBuffer; debug.prints)
    printDebugBuffer(resolve(step.workspaces.front().storage, bindings), debug.bytes, stream, step.call.operatorName);
  if (step.call.outShapes)
    readShapes(step.call, bindings, stream);
}

} // namespace pw::oplib
