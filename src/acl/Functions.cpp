#include "acl/Functions.h"

#include "acl/Board.h"
#include "acl/Handles.h"
#include "acl/Lasting.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace pw::acl {
namespace {

struct Registry {
  Handles<Function> functions;
  std::mutex mutex;
  // Instances may be spelled alike, as g++ does with two lambdas. Each build registers those in the same order.
  std::multimap<std::tuple<const void *, uint64_t, std::string>, aclrtFuncHandle> byIdentity;
  std::map<void *, aclrtFuncHandle> byAddress;
};

thread_local std::vector<aclrtFuncHandle> *collected = nullptr;

uint64_t tilingKeyOf(llvm::StringRef name) {
  static_cast<void>(name.consume_back("_mix_aic") || name.consume_back("_mix_aiv"));
  uint64_t key = 0;
  return name.rsplit('_').second.getAsInteger(10, key) ? 0 : key;
}

std::shared_ptr<Function> describe(const pipewright::Kernel &kernel) {
  const auto function = std::make_shared<Function>(Function{
      kernel, kernel.name, tilingKeyOf(kernel.name), {kernel.parameters, kernel.parameters + kernel.parameterCount}});
  for (const llvm::StringRef name : llvm::split(kernel.parameterNames, ','))
    function->parameterNames.push_back(name.trim().str());
  // A pack has one name for all its members.
  function->parameterNames.resize(kernel.parameterCount, function->parameterNames.back());
  return function;
}

// Whether they can be two builds of one kernel.
bool agree(const pipewright::Kernel &a, const pipewright::Kernel &b) {
  const auto fit = [](auto one, auto other) { return !one || !other || one == other; };
  return fit(a.onHost, b.onHost) && fit(a.cube, b.cube) && fit(a.vector, b.vector);
}

} // namespace

std::shared_ptr<const Function> functionOf(aclrtFuncHandle handle) {
  Registry &registry = lasting<Registry>();
  const std::scoped_lock lock(registry.mutex);
  const auto byAddress = registry.byAddress.find(handle);
  return registry.functions.get(byAddress == registry.byAddress.end() ? handle : byAddress->second);
}

std::vector<aclrtFuncHandle> collectFunctions(llvm::function_ref<std::shared_ptr<void>()> load) {
  std::vector<aclrtFuncHandle> handles;
  const llvm::SaveAndRestore collecting(collected, &handles);
  const std::shared_ptr<void> code = load();
  for (aclrtFuncHandle handle : handles)
    lasting<Registry>().functions.get(handle)->code = code;
  return handles;
}

void forgetFunction(aclrtFuncHandle handle) {
  Registry &registry = lasting<Registry>();
  const std::shared_ptr<Function> function = registry.functions.remove(handle);
  const std::scoped_lock lock(registry.mutex);
  const auto isIt = [&](const auto &entry) { return entry.second == handle; };
  std::erase_if(registry.byIdentity, isIt);
  std::erase_if(registry.byAddress, isIt);
}

} // namespace pw::acl

void *pipewright::registerKernel(const Kernel &kernel) {
  using namespace pw::acl;
  preferBoardFor(static_cast<pw::Arch>(kernel.arch));
  Registry &registry = lasting<Registry>();
  const std::scoped_lock lock(registry.mutex);
  const std::tuple identity{kernel.module, kernel.source, pw::acl::text({kernel.name, kernel.signature})};
  const auto [first, end] = registry.byIdentity.equal_range(identity);
  const auto twin = std::find_if(
      first, end, [&](const auto &entry) { return agree(registry.functions.get(entry.second)->kernel, kernel); });
  aclrtFuncHandle handle = twin == end ? registry.functions.add(describe(kernel)) : twin->second;
  if (twin == end) {
    registry.byIdentity.emplace(identity, handle);
    if (collected)
      collected->push_back(handle);
  }
  Kernel &known = registry.functions.get(handle)->kernel;
  known.cube = kernel.cube ? kernel.cube : known.cube;
  known.vector = kernel.vector ? kernel.vector : known.vector;
  known.onHost = kernel.onHost ? kernel.onHost : known.onHost;
  if (kernel.onHost)
    registry.byAddress[reinterpret_cast<void *>(kernel.onHost)] = handle;
  return handle;
}
