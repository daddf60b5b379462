#include "oplib/api/Executor.h"

#include "acl/Handles.h"
#include "acl/Lasting.h"
#include "oplib/api/Settings.h"
#include "oplib/executor/Launch.h"

#include <chrono>

namespace pw::oplib {

struct Executor {
  struct Argument {
    llvm::IntrusiveRefCntPtr<aclTensor> tensor;
    // Null for an optional one.
    const char *name;
    bool isOutput;
  };

  std::shared_ptr<Library> library = Library::current();
  llvm::SmallVector<Argument, 6> arguments;
  std::shared_ptr<Plan> plan;
  // Until the plan is in the cache.
  std::string cacheKey;
  bool isRepeatable = false;
  std::mutex mutex;
};

namespace {

acl::Handles<Executor> &executors() { return acl::lasting<acl::Handles<Executor>>(); }

std::shared_ptr<Executor> executorOf(aclOpExecutor *handle) {
  std::shared_ptr<Executor> executor = executors().find(required(handle, "executor"));
  if (!executor)
    refuse("the executor has been used or destroyed; aclSetAclOpExecutorRepeatable keeps one for several runs");
  return executor;
}

// For GE_PROFILING_TO_STD_OUT.
class HostTimer {
public:
  explicit HostTimer(const Library &library) {
    if (library.printsHostTimes)
      start = std::chrono::steady_clock::now();
  }
  ~HostTimer() {
    if (start)
      std::printf("%s: %.1f us on the host\n", acl::currentCall().name,
                  std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - *start).count());
  }

private:
  std::optional<std::chrono::steady_clock::time_point> start;
};

llvm::SmallVector<void *, 8> addressesOf(const Executor &executor) {
  llvm::SmallVector<void *, 8> addresses;
  for (const auto &[tensor, name, isOutput] : executor.arguments) {
    if (!tensor->data && tensor->view.elementCount() > 0)
      throw Failure(ACLNN_ERR_PARAM_NULLPTR, llvm::formatv("the data of {0} is null", name ? name : "a tensor"));
    addresses.push_back(tensor->data);
  }
  return addresses;
}

// The addresses from the view's first byte to past its last.
std::pair<uintptr_t, uintptr_t> spanOf(const aclTensor &tensor) {
  const View &view = tensor.view;
  int64_t first = view.offset;
  int64_t last = view.offset;
  for (const auto [side, stride] : llvm::zip(view.shape, view.strides))
    (stride < 0 ? first : last) += side > 1 ? (side - 1) * stride : 0;
  const auto data = reinterpret_cast<uintptr_t>(tensor.data);
  const auto size = static_cast<uintptr_t>(view.bytesOf(1));
  return {data + (first * size), data + ((last + 1) * size)};
}

bool sharesTooMuch(ArrayRef<Executor::Argument> arguments, Sharing sharing) {
  if (sharing == Sharing::Any)
    return false;
  for (const Executor::Argument &output : arguments) {
    if (!output.isOutput || !output.tensor->data)
      continue;
    const auto written = spanOf(*output.tensor);
    for (const Executor::Argument &input : arguments) {
      if (input.isOutput)
        continue;
      const auto read = spanOf(*input.tensor);
      // A view that is not contiguous is copied anyway, so the strides need not agree.
      const bool isInPlace = read == written && input.tensor->view.shape == output.tensor->view.shape;
      if (read.first < written.second && written.first < read.second && (sharing == Sharing::None || !isInPlace))
        return true;
    }
  }
  return false;
}

// Without `isOutput`, the index counts both kinds, the inputs first.
void rebind(aclOpExecutor *handle, std::optional<bool> isOutput, size_t index, aclTensor *tensor, void *address) {
  const std::shared_ptr<Executor> executor = executorOf(handle);
  const std::scoped_lock lock(executor->mutex);
  required(tensor, "tensor");
  if (llvm::none_of(executor->arguments, [&](const auto &argument) { return argument.tensor == tensor; })) {
    std::vector<Executor::Argument *> counted;
    for (const bool kind : {false, true})
      for (Executor::Argument &argument : executor->arguments)
        if (argument.isOutput == kind && isOutput.value_or(kind) == kind)
          counted.push_back(&argument);
    if (index >= counted.size())
      refuse(llvm::formatv("index is {0}, but the call has {1} such tensors", index, counted.size()));
    if (counted[index]->tensor->view != tensor->view)
      refuse(llvm::formatv("the tensor has another type, shape or layout than number {0} had", index));
    counted[index]->tensor = tensor;
  }
  tensor->data = address;
}

void rebindMember(aclOpExecutor *handle, size_t member, aclTensorList *list, void *address) {
  const std::shared_ptr<Executor> executor = executorOf(handle);
  const std::scoped_lock lock(executor->mutex);
  if (member >= required(list, "tensors")->items.size())
    refuse(llvm::formatv("relativeIndex is {0}, but the list has {1} members", member, list->items.size()));
  const auto *found =
      llvm::find_if(executor->arguments, [&](const auto &each) { return each.tensor.get() == list->items[member]; });
  if (found == executor->arguments.end())
    refuse("the list is not one that the first phase was given");
  found->tensor->data = address;
}

} // namespace

Request::Request(StringRef apiName, Sharing sharing) : executor(std::make_shared<Executor>()), sharing(sharing) {
  text(apiName);
}

Bound Request::bind(const aclTensor *tensor, const char *name, bool isOutput) {
  values((name ? required(tensor, name) : tensor) != nullptr);
  if (!tensor)
    return {};
  const View &view = tensor->view;
  values(view.type, view.format, view.offset);
  items<int64_t>(view.shape);
  key.append(bytesOf<int64_t>(view.strides));
  items<int64_t>(view.storageShape);
  executor->arguments.push_back({const_cast<aclTensor *>(tensor), name, isOutput});
  return {tensor, static_cast<int>(executor->arguments.size()) - 1};
}

void Request::finish(uint64_t *workspaceSize, aclOpExecutor **handle, llvm::function_ref<void(Planner &)> plan) {
  required(workspaceSize, "workspaceSize");
  required(handle, "executor");
  Library &library = *executor->library;
  const HostTimer timer(library);
  const bool isDeterministic = wantsDeterminism();
  const bool stagesOutputs = sharesTooMuch(executor->arguments, sharing);
  values(isDeterministic, stagesOutputs);
  executor->plan = library.cache.find(key);
  if (!executor->plan) {
    Planner planner(library, isDeterministic);
    planner.stagesOutputs = stagesOutputs;
    plan(planner);
    executor->plan = std::make_shared<Plan>(std::move(planner.plan));
    executor->cacheKey = key.str();
  }
  *workspaceSize = executor->plan->workspaceSize;
  *handle = static_cast<aclOpExecutor *>(executors().add(std::move(executor)));
}

void runExecutor(void *workspace, uint64_t workspaceSize, aclOpExecutor *handle, aclrtStream stream) {
  const std::shared_ptr<Executor> executor = executorOf(handle);
  const std::scoped_lock lock(executor->mutex);
  const HostTimer timer(*executor->library);
  Plan &plan = *executor->plan;
  if (workspaceSize > 0)
    required(workspace, "workspace");
  if (workspaceSize < plan.workspaceSize)
    refuse(llvm::formatv("workspaceSize is {0}, but the first phase asked for {1}", workspaceSize, plan.workspaceSize));
  const llvm::SmallVector<void *, 8> addresses = addressesOf(*executor);
  if (!executor->isRepeatable)
    executors().remove(handle);

  plan.prepare(*executor->library);
  const auto reshape = [&](int number, ArrayRef<int64_t> shape) {
    View &view = executor->arguments[number].tensor->view;
    view.shape = view.storageShape = Dims(shape);
    view.strides = denseStridesOf(shape);
  };
  for (const Step &step : plan.steps)
    launchStep(step, {workspace, addresses, reshape}, stream);
  if (!executor->cacheKey.empty() && plan.isCacheable())
    executor->library->cache.store(std::exchange(executor->cacheKey, {}), executor->plan);
}

} // namespace pw::oplib

using namespace pw::oplib;

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor *executor) {
  return PW_SERVE_ACLNN({
    const std::shared_ptr<Executor> kept = executorOf(executor);
    const std::scoped_lock lock(kept->mutex);
    kept->isRepeatable = true;
  });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor *executor) {
  return !executor ? ACLNN_SUCCESS : PW_SERVE_ACLNN(executorOf(executor); executors().remove(executor));
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor *executor, size_t index, aclTensor *tensor, void *addr) {
  return PW_SERVE_ACLNN(rebind(executor, /*isOutput=*/false, index, tensor, addr));
}
aclnnStatus aclSetOutputTensorAddr(aclOpExecutor *executor, size_t index, aclTensor *tensor, void *addr) {
  return PW_SERVE_ACLNN(rebind(executor, /*isOutput=*/true, index, tensor, addr));
}
aclnnStatus aclSetTensorAddr(aclOpExecutor *executor, size_t index, aclTensor *tensor, void *addr) {
  return PW_SERVE_ACLNN(rebind(executor, std::nullopt, index, tensor, addr));
}
aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor *executor, size_t, size_t relativeIndex, aclTensorList *tensors,
                                         void *addr) {
  return PW_SERVE_ACLNN(rebindMember(executor, relativeIndex, tensors, addr));
}
aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor *executor, size_t, size_t relativeIndex, aclTensorList *tensors,
                                          void *addr) {
  return PW_SERVE_ACLNN(rebindMember(executor, relativeIndex, tensors, addr));
}
aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor *executor, size_t, size_t relativeIndex, aclTensorList *tensors,
                                    void *addr) {
  return PW_SERVE_ACLNN(rebindMember(executor, relativeIndex, tensors, addr));
}
