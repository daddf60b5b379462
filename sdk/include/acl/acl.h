// The ACL runtime of the virtual NPU. docs/runtime.md says how it behaves.
#pragma once

#include "acl_rt.h"

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

// Everything works without these two. The configuration file must exist if it is named, but is not read.
aclError aclInit(const char *configPath);
aclError aclFinalize(void);

// Why this thread's last failed call failed, or "" if that has been fetched. Valid until the thread fetches again.
const char *aclGetRecentErrMsg(void);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop
