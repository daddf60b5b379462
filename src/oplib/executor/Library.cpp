#include "oplib/executor/Library.h"

#include "acl/Board.h"
#include "acl/Lasting.h"

#include <dlfcn.h>

namespace pw::oplib {
namespace {

struct Current {
  std::mutex mutex;
  std::shared_ptr<Library> library;
};

Roots rootsOfProcess(bool usesDebugKernels) {
  Dl_info own{};
  dladdr(reinterpret_cast<void *>(&rootsOfProcess), &own);
  Roots roots = Roots::fromEnvironment(Path(own.dli_fname).parent_path() / "opp");
  roots.usesDebugKernels = usesDebugKernels;
  return roots;
}

std::string socFolder() {
  const std::string &soc = acl::board().soc;
  const StringRef folder = socFolderOf(soc.c_str());
  if (folder.empty())
    throw Failure(ACLNN_ERR_INNER_OPP_KERNEL_PKG_NOT_FOUND,
                  "operator packages have no folder for the SoC '" + soc + "'");
  return folder.str();
}

void warn(StringRef message) { llvm::errs() << "warning: " + message + "\n"; }

uint32_t numberOf(Magic magic) {
  return magic == Magic::Cube     ? ACL_RT_BINARY_MAGIC_ELF_CUBE_CORE
         : magic == Magic::Vector ? ACL_RT_BINARY_MAGIC_ELF_VECTOR_CORE
                                  : ACL_RT_BINARY_MAGIC_ELF_AICORE;
}

aclrtBinHandle loadBinary(const KernelInfo &kernel) {
  const std::string path = kernel.binaryPath();
  const std::unique_ptr<llvm::MemoryBuffer> file = readBytes(path, ACLNN_ERR_INNER);
  const StringRef bytes = file->getBuffer();
  if (!kernel.sha256.empty() && sha256Of(bytes) != kernel.sha256)
    throw Failure(ACLNN_ERR_INNER_OP_FILE_INVALID, path + ": the file is damaged, or not the one whose sha256 " +
                                                       kernel.path.filename().string() + " gives");
  aclrtBinaryLoadOption magic{ACL_RT_BINARY_LOAD_OPT_MAGIC, {.magic = numberOf(kernel.magic)}};
  const aclrtBinaryLoadOptions options{&magic, 1};
  aclrtBinHandle binary = nullptr;
  requireSuccess(aclrtBinaryLoadFromData(bytes.data(), bytes.size(), &options, &binary), path);
  return binary;
}

} // namespace

void requireSuccess(aclError result, const std::string &subject) {
  if (result != ACL_SUCCESS)
    throw Failure(ACLNN_ERR_RUNTIME_ERROR, (subject.empty() ? "" : subject + ": ") + aclGetRecentErrMsg());
}

std::shared_ptr<Library> Library::current() {
  auto &current = acl::lasting<Current>();
  const std::scoped_lock lock(current.mutex);
  if (!current.library)
    current.library = std::make_shared<Library>(/*usesDebugKernels=*/false);
  return current.library;
}

void Library::start(bool usesDebugKernels) {
  auto library = std::make_shared<Library>(usesDebugKernels);
  auto &current = acl::lasting<Current>();
  const std::scoped_lock lock(current.mutex);
  current.library.swap(library);
}

void Library::end() {
  auto &current = acl::lasting<Current>();
  const std::scoped_lock lock(current.mutex);
  current.library = nullptr;
}

Library::Library(bool usesDebugKernels)
    : catalog(rootsOfProcess(usesDebugKernels), socFolder(), {acl::board().cores.cube, acl::board().cores.vector},
              warn),
      cache(Cache::limitFrom(std::getenv("ACLNN_CACHE_LIMIT"))),
      printsHostTimes(StringRef(std::getenv("GE_PROFILING_TO_STD_OUT")) == "1") {}

Library::~Library() {
  for (const auto &[kernel, binary] : binaries)
    aclrtBinaryUnLoad(binary);
}

Choice Library::choose(const Call &call) {
  return catalog.choose(call, [&](const Package &package) {
    return simplifiedKeyRestOf(findTilingRecord(call.operatorName, package, catalog.packages), call);
  });
}

Tiling Library::tile(const Call &call, const Choice &choice) {
  const KernelInfo &kernel = *choice.kernel;
  if (const std::optional<StaticLaunch> &fixed = kernel.staticLaunch)
    return {.blocks = fixed->blocks,
            .workspaceSizes = fixed->workspaceSizes,
            .scheduleMode = kernel.scheduleMode,
            .dynamicUbBytes = fixed->dynamicUbBytes};
  std::unique_lock lock(mutex);
  auto found = tilers.find({&kernel, call.operatorName});
  if (found == tilers.end()) {
    const OperatorRecord &record = findTilingRecord(call.operatorName, *choice.package, catalog.packages);
    const Tiler tiler{&record, parseCompileInfo(record, call.operatorName, kernel)};
    found = tilers.emplace(std::pair(&kernel, call.operatorName), tiler).first;
  }
  lock.unlock();
  Tiling tiling = runTiling(*found->second.record, call, found->second.compileInfo.get());
  tiling.scheduleMode = std::max(tiling.scheduleMode, kernel.scheduleMode);
  return tiling;
}

std::shared_ptr<const acl::Function> Library::functionOf(const KernelInfo &kernel, uint64_t tilingKey) {
  const std::string name = kernel.entryPointOf(tilingKey);
  const std::scoped_lock lock(mutex);
  auto found = binaries.find(&kernel);
  if (found == binaries.end())
    found = binaries.emplace(&kernel, loadBinary(kernel)).first;
  aclrtFuncHandle function = nullptr;
  if (const aclError result = aclrtBinaryGetFunction(found->second, name.c_str(), &function); result != ACL_SUCCESS)
    requireSuccess(result, kernel.binaryPath());
  return acl::functionOf(function);
}

} // namespace pw::oplib
