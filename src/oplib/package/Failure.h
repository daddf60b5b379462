// How the operator library gives up. The entry points turn a Failure into its status and the thread's recent message.
#pragma once

#include "aclnn/opdev/op_errno.h"

#include <llvm/ADT/Twine.h>

#include <stdexcept>

namespace pw::oplib {

struct Failure : std::runtime_error {
  Failure(int status, const llvm::Twine &message) : std::runtime_error(message.str()), status(status) {}

  int status;
};

} // namespace pw::oplib
