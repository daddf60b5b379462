#pragma once

#include "acl/acl_rt.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace pw::launch {

// Calls `launchPart` for the AI cores with the stream, and for the vector cores with its side stream. The stream's
// later work waits for both.
aclError runOnBothEngines(aclrtStream stream, llvm::function_ref<aclError(aclrtStream, aclrtEngineType)> launchPart);

} // namespace pw::launch
