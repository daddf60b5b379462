// How a function of the C interface fails: its body throws a refusal, and the caller gets a code and a message.
#pragma once

#include "acl/acl.h"
#include "device/Reporter.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace pw::acl {

using device::text;

struct Refusal {
  aclError code = ACL_SUCCESS;
  std::string message;
};

// A call of the interface, and the program's code that made it.
struct Call {
  const char *name = "";
  const void *returnAddress = nullptr;
};

// Runs the body of the function that calls it.
aclError serve(llvm::function_ref<void()> body, Call call);
#define PW_SERVE(...) ::pw::acl::serve([&] { __VA_ARGS__; }, {__func__, __builtin_return_address(0)})

// The call that this thread is in.
const Call &currentCall();

[[noreturn]] void refuse(aclError code, std::initializer_list<device::Piece> message);
// For a mistake that a board would not forgive: it is a finding too.
[[noreturn]] void refuseAndReport(FindingKind kind, aclError code, std::initializer_list<device::Piece> message);

template <typename T>
T *required(T *pointer, const char *name) {
  if (!pointer)
    refuse(ACL_ERROR_INVALID_PARAM, {name, " is null"});
  return pointer;
}

} // namespace pw::acl
