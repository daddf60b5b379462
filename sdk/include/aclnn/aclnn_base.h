// Starts and ends the operator library. The first call of an operator starts it too.
#pragma once

#include "aclnn/acl_meta.h"

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

// `configPath` may be null. In its file, {"op_debug_config": {"enable_debug_kernel": "on"}} turns on debug kernels.
aclnnStatus aclnnInit(const char *configPath);
// Forgets the packages and the cache, so that the next call reads the environment again.
aclnnStatus aclnnFinalize(void);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop
