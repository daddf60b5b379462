#include "acl/Handles.h"
#include "acl/KernelRun.h"
#include "acl/Lasting.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <list>

using namespace pw;
using namespace pw::acl;

namespace {

LaunchRequest requestFor(aclrtFuncHandle function, uint32_t blocks, const aclrtLaunchKernelCfg *config) {
  LaunchRequest request{.function = functionOf(function), .blocks = blocks};
  for (size_t index = 0; config && index < config->numAttrs; ++index) {
    const auto &[id, value] = required(config->attrs, "the list of attributes")[index];
    if (id == ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE)
      request.dynamicUbBytes = value.dynUBufSize;
    else if (id == ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET)
      request.blockOffset = value.blockDimOffset;
    else if (id == ACL_RT_LAUNCH_KERNEL_ATTR_ENGINE_TYPE &&
             static_cast<unsigned>(value.engineType) <= ACL_RT_ENGINE_TYPE_AIV)
      request.engine = value.engineType;
    // A launch has the chip's cores to itself in either schedule mode.
    else if (id != ACL_RT_LAUNCH_KERNEL_ATTR_SCHEM_MODE || value.schemMode > 1)
      refuse(ACL_ERROR_RT_PARAM_INVALID,
             {"attribute ", index, ", of id ", static_cast<int>(id), ", has an unknown id or value"});
  }
  return request;
}

template <typename Element>
std::vector<Element> copyOf(const void *start, size_t count, const char *name) {
  const auto *first = static_cast<const Element *>(count > 0 ? required(start, name) : start);
  return {first, first + count};
}

class ArgumentList {
public:
  static constexpr const char *kNoun = "the list of arguments";

  struct Argument {
    // Its value or, for a placeholder, the data that it points to.
    std::vector<std::byte> bytes;
    bool isPlaceHolder = false;
  };

  void append(Argument argument, aclrtParamHandle *handle) {
    required(handle, "parameter");
    *handle = &arguments.emplace_back(std::move(argument));
  }

  std::vector<std::byte> &bytesOf(aclrtParamHandle handle, bool ofPlaceHolder) {
    for (Argument &argument : arguments)
      if (&argument == handle && argument.isPlaceHolder == ofPlaceHolder)
        return argument.bytes;
    refuse(ACL_ERROR_RT_INVALID_HANDLE, {"the list has no such ", ofPlaceHolder ? "placeholder" : "argument"});
  }

  // Each argument goes where the kernel has its parameter.
  void packInto(LaunchRequest &request) const {
    const Function &function = *request.function;
    if (arguments.size() != function.parameters.size())
      refuse(ACL_ERROR_RT_PARAM_INVALID, {"the kernel '", function.name, "' takes ", function.parameters.size(),
                                          " arguments, and the list has ", arguments.size()});
    std::vector<std::byte> &packed = request.arguments;
    packed.resize(function.argumentBytes());
    for (const auto &[argument, parameter] : llvm::zip(arguments, function.parameters)) {
      if (const size_t size = argument.isPlaceHolder ? sizeof(void *) : argument.bytes.size(); size != parameter.bytes)
        refuse(ACL_ERROR_RT_PARAM_INVALID,
               {"the kernel '", function.name, "' is given ", size, " bytes for a parameter of ", parameter.bytes});
      if (!argument.isPlaceHolder) {
        std::ranges::copy(argument.bytes, &packed[parameter.offset]);
        continue;
      }
      packed.resize(llvm::alignTo(packed.size(), kBlockBytes));
      request.placeHolders.push_back({parameter.offset, static_cast<uint32_t>(packed.size())});
      llvm::append_range(packed, argument.bytes);
    }
  }

private:
  std::list<Argument> arguments;
};

Handles<ArgumentList> &lists() { return lasting<Handles<ArgumentList>>(); }

} // namespace

aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle function, uint32_t numBlocks, aclrtStream stream,
                                       aclrtLaunchKernelCfg *config, void *hostArgs, size_t argsSize,
                                       aclrtPlaceHolderInfo *placeHolders, size_t placeHolderCount) {
  return PW_SERVE({
    LaunchRequest request = requestFor(function, numBlocks, config);
    request.arguments = copyOf<std::byte>(hostArgs, argsSize, "hostArgs");
    request.placeHolders = copyOf<aclrtPlaceHolderInfo>(placeHolders, placeHolderCount, "placeHolders");
    queueLaunch(std::move(request), stream);
  });
}

aclError aclrtLaunchKernelWithArgsArray(void *function, uint32_t numBlocks, aclrtStream stream,
                                        aclrtLaunchKernelCfg *config, void **args) {
  return PW_SERVE({
    LaunchRequest request = requestFor(function, numBlocks, config);
    request.arguments = packArguments(*request.function, args);
    queueLaunch(std::move(request), stream);
  });
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle function, uint32_t numBlocks, aclrtStream stream,
                                     aclrtLaunchKernelCfg *config, aclrtArgsHandle args, void *reserved) {
  return PW_SERVE({
    LaunchRequest request = requestFor(function, numBlocks, config);
    lists().get(args)->packInto(request);
    queueLaunch(std::move(request), stream);
  });
}

aclError aclrtKernelArgsInit(aclrtFuncHandle function, aclrtArgsHandle *args) {
  return PW_SERVE(required(args, "args"); functionOf(function); *args = lists().add(std::make_shared<ArgumentList>()));
}
aclError aclrtKernelArgsAppend(aclrtArgsHandle args, void *value, size_t size, aclrtParamHandle *parameter) {
  return PW_SERVE(lists().get(args)->append({copyOf<std::byte>(value, size, "value")}, parameter));
}
aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle args, aclrtParamHandle *parameter) {
  return PW_SERVE(lists().get(args)->append({.isPlaceHolder = true}, parameter));
}
aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle args, aclrtParamHandle parameter, size_t size,
                                             void **buffer) {
  return PW_SERVE({
    std::vector<std::byte> &bytes = lists().get(args)->bytesOf(parameter, /*ofPlaceHolder=*/true);
    bytes.resize(size);
    *required(buffer, "buffer") = bytes.data();
  });
}
aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle args, aclrtParamHandle parameter, void *value, size_t size) {
  return PW_SERVE(lists().get(args)->bytesOf(parameter, /*ofPlaceHolder=*/false) =
                      copyOf<std::byte>(value, size, "value"));
}
aclError aclrtKernelArgsFinalize(aclrtArgsHandle args) { return PW_SERVE(lists().get(args)); }
