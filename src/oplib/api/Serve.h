// How a function of the `aclnn` interface fails: its body throws, and the caller gets a status and a message.
#pragma once

#include "acl/Call.h"
#include "aclnn/acl_meta.h"
#include "oplib/package/Failure.h"

namespace pw::oplib {

template <typename Body>
aclnnStatus serve(acl::Call call, const Body &body) {
  return acl::serve(
      [&] {
        try {
          body();
        } catch (const Failure &failure) {
          throw acl::Refusal{failure.status, failure.what()};
        } catch (const std::length_error &) {
          throw acl::Refusal{ACLNN_ERR_PARAM_INVALID, "a size is too large"};
        }
      },
      call);
}
#define PW_SERVE_ACLNN(...) ::pw::oplib::serve({__func__, __builtin_return_address(0)}, [&] { __VA_ARGS__; })

template <typename T>
T *required(T *pointer, const char *name) {
  if (!pointer)
    throw Failure(ACLNN_ERR_PARAM_NULLPTR, name + llvm::Twine(" is null"));
  return pointer;
}

[[noreturn]] inline void refuse(const llvm::Twine &message) { throw Failure(ACLNN_ERR_PARAM_INVALID, message); }

} // namespace pw::oplib
