#include "acl/Functions.h"
#include "acl/Handles.h"
#include "acl/Lasting.h"
#include "acl/SharedObject.h"
#include "runtime/rt.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace pw::acl;

namespace {

class Binary {
public:
  static constexpr const char *kNoun = "the binary";

  explicit Binary(llvm::StringRef image) : bytes(image) { requireSharedObject(bytes); }
  ~Binary() { std::ranges::for_each(handles, forgetFunction); }

  // Loads it, the first time.
  const std::vector<aclrtFuncHandle> &functions() {
    const std::scoped_lock lock(mutex);
    if (!bytes.empty()) {
      handles = collectFunctions([&] { return loadSharedObject(bytes); });
      bytes = std::string();
    }
    return handles;
  }

private:
  std::mutex mutex;
  std::string bytes;
  std::vector<aclrtFuncHandle> handles;
};

Handles<Binary> &binaries() { return lasting<Handles<Binary>>(); }

// The binary knows where its kernels run, so the magic is only checked.
bool asksForLazyLoad(const aclrtBinaryLoadOptions &options) {
  constexpr std::array kMagics{ACL_RT_BINARY_MAGIC_ELF_AICORE, ACL_RT_BINARY_MAGIC_ELF_VECTOR_CORE,
                               ACL_RT_BINARY_MAGIC_ELF_CUBE_CORE};
  bool isLazy = false;
  for (size_t index = 0; index < options.numOpt; ++index) {
    const auto &[type, value] = required(options.options, "the list of options")[index];
    if (type == ACL_RT_BINARY_LOAD_OPT_LAZY_LOAD)
      isLazy = value.isLazyLoad != 0;
    else if (type != ACL_RT_BINARY_LOAD_OPT_MAGIC || !llvm::is_contained(kMagics, value.magic))
      refuse(ACL_ERROR_RT_PARAM_INVALID, {"option ", index, " has an unknown type or magic"});
  }
  return isLazy;
}

void load(llvm::StringRef bytes, const aclrtBinaryLoadOptions *options, aclrtBinHandle *handle) {
  required(handle, "binary");
  const auto binary = std::make_shared<Binary>(bytes);
  if (!options || !asksForLazyLoad(*options))
    binary->functions();
  *handle = binaries().add(binary);
}

void loadFile(const char *path, const aclrtBinaryLoadOptions *options, aclrtBinHandle *handle) {
  const auto file = llvm::MemoryBuffer::getFile(required(path, "path"));
  if (!file)
    refuse(ACL_ERROR_INVALID_FILE, {path, ": ", file.getError().message()});
  try {
    load((*file)->getBuffer(), options, handle);
  } catch (const Refusal &refusal) {
    refuse(refusal.code, {path, ": ", refusal.message});
  }
}

aclrtFuncHandle lookUp(aclrtBinHandle handle, const std::string &wanted,
                       llvm::function_ref<bool(const Function &)> fits) {
  const std::shared_ptr<Binary> binary = binaries().get(handle);
  std::vector<aclrtFuncHandle> found;
  std::ranges::copy_if(binary->functions(), std::back_inserter(found),
                       [&](auto each) { return fits(*functionOf(each)); });
  if (found.size() == 1)
    return found.front();
  const auto names =
      llvm::map_range(found.empty() ? binary->functions() : found, [](auto each) { return functionOf(each)->name; });
  refuse(found.empty() ? ACL_ERROR_RT_KERNEL_LOOKUP : ACL_ERROR_RT_KERNEL_DUPLICATE,
         {"the binary has ", found.empty() ? "no kernel " : "several kernels ", wanted, "; it has ",
          names.empty() ? "none at all" : llvm::join(names, ", ")});
}

uint32_t metaWordOf(aclrtFuncHandle handle, rtFunctionMetaType type) {
  const pipewright::Kernel kernel = functionOf(handle)->kernel;
  switch (type) {
  case RT_FUNCTION_TYPE_KERNEL_TYPE:
    return static_cast<uint32_t>(kernel.type);
  case RT_FUNCTION_TYPE_CROSS_CORE:
    return kernel.usesCrossCoreSync;
  case RT_FUNCTION_TYPE_MIX_TASK_RATION:
    return std::bit_cast<uint32_t>(std::array{kernel.cubeCores, kernel.vectorCores});
  }
  refuse(ACL_ERROR_RT_PARAM_INVALID, {"a function has no metadata of type ", static_cast<int>(type)});
}

void copyMetaWord(uint32_t word, void *data, uint32_t length) {
  if (length < sizeof word)
    refuse(ACL_ERROR_RT_PARAM_INVALID, {"length is ", length, ", and the value has ", sizeof word, " bytes"});
  std::memcpy(required(data, "data"), &word, sizeof word);
}

} // namespace

aclError aclrtBinaryLoadFromData(const void *data, size_t length, const aclrtBinaryLoadOptions *options,
                                 aclrtBinHandle *binary) {
  return PW_SERVE(load({static_cast<const char *>(required(data, "data")), length}, options, binary));
}
aclError aclrtBinaryLoadFromFile(const char *path, aclrtBinaryLoadOptions *options, aclrtBinHandle *binary) {
  return PW_SERVE(loadFile(path, options, binary));
}
aclError aclrtBinaryUnLoad(aclrtBinHandle binary) { return PW_SERVE(binaries().take(binary)); }

aclError aclrtBinaryGetFunction(aclrtBinHandle binary, const char *name, aclrtFuncHandle *function) {
  return PW_SERVE(*required(function, "function") = lookUp(binary, text({"named '", required(name, "name"), "'"}),
                                                           [&](const Function &each) { return each.name == name; }));
}
aclError aclrtBinaryGetFunctionByEntry(aclrtBinHandle binary, uint64_t key, aclrtFuncHandle *function) {
  return PW_SERVE(*required(function, "function") = lookUp(binary, text({"with the tiling key ", key}),
                                                           [&](const Function &each) { return each.key == key; }));
}

rtError_t rtFunctionGetMetaInfoSize(rtFuncHandle function, rtFunctionMetaType type, size_t *size) {
  return PW_SERVE(metaWordOf(function, type); *required(size, "size") = sizeof(uint32_t));
}
rtError_t rtFunctionGetMetaInfo(rtFuncHandle function, rtFunctionMetaType type, void *data, uint32_t length) {
  return PW_SERVE(copyMetaWord(metaWordOf(function, type), data, length));
}
