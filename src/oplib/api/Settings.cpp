// The calls that start, end and set up the library.

#include "oplib/api/Settings.h"

#include "aclnn/aclnn_base.h"
#include "oplib/api/Serve.h"
#include "oplib/executor/Library.h"

#include <atomic>

using namespace pw::oplib;

namespace {

std::array<std::atomic<int64_t>, 2> options{};

std::atomic<int64_t> &optionOf(aclSysParamOpt option) {
  if (static_cast<size_t>(option) >= options.size())
    pw::acl::refuse(ACL_ERROR_INVALID_PARAM, {"there is no option ", static_cast<int>(option)});
  return options[option];
}

bool asksForDebugKernels(const char *configPath) {
  if (StringRef(configPath).empty())
    return false;
  const JsonFile config(configPath, ACLNN_ERR_PARAM_INVALID);
  return config["op_debug_config"]["enable_debug_kernel"].textOr("off") == "on";
}

} // namespace

bool pw::oplib::wantsDeterminism() { return options[ACL_OPT_DETERMINISTIC] != 0; }

aclError aclrtSetSysParamOpt(aclSysParamOpt option, int64_t value) { return PW_SERVE(optionOf(option) = value); }
aclError aclrtGetSysParamOpt(aclSysParamOpt option, int64_t *value) {
  return PW_SERVE(*pw::acl::required(value, "value") = optionOf(option));
}
aclError aclrtCtxSetSysParamOpt(aclSysParamOpt option, int64_t value) { return aclrtSetSysParamOpt(option, value); }
aclError aclrtCtxGetSysParamOpt(aclSysParamOpt option, int64_t *value) { return aclrtGetSysParamOpt(option, value); }

aclnnStatus aclnnInit(const char *configPath) {
  return PW_SERVE_ACLNN(Library::start(asksForDebugKernels(configPath) || options[ACL_OPT_ENABLE_DEBUG_KERNEL] != 0));
}

aclnnStatus aclnnFinalize() { return PW_SERVE_ACLNN(Library::end()); }

aclnnStatus pwGetCacheCounts(pwCacheCounts *counts) {
  return PW_SERVE_ACLNN(*required(counts, "counts") = Library::current()->cache.counts());
}
