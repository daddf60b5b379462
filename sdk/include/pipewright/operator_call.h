// Calls any operator of any package by its name. The `aclnn` functions that `pipewright op build` writes are made of
// this, so stored packages rely on its numbers and its layout.
#pragma once

#include "aclnn/aclnn_base.h"

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

typedef enum pwArgumentRole {
  PW_ROLE_INPUT = 0,
  PW_ROLE_OUTPUT = 1,
  PW_ROLE_ATTRIBUTE = 2,
  // An output whose shape the kernel writes to its out-shape tensor.
  PW_ROLE_SHAPED_OUTPUT = 3,
  // The number of an implementation mode, as an integer.
  PW_ROLE_IMPL_MODE = 4,
  // HF32 is asked for by exactly one of these, a PW_KIND_UINT32 of 1.
  PW_ROLE_EXEC_MODE = 5,
} pwArgumentRole;

typedef enum pwArgumentKind {
  // These are in `pointer`, which may be null. As an input, a scalar or an array is a tensor on the host.
  PW_KIND_TENSOR = 0,
  PW_KIND_TENSOR_LIST = 1,
  PW_KIND_SCALAR = 2,
  PW_KIND_INT_ARRAY = 3,
  PW_KIND_FLOAT_ARRAY = 4,
  PW_KIND_BOOL_ARRAY = 5,
  PW_KIND_STRING = 6,
  // These are in `integer`.
  PW_KIND_INT64 = 7,
  PW_KIND_UINT32 = 8,
  PW_KIND_BOOL = 9,
  // An output that is the input of this number.
  PW_KIND_SAME_AS_INPUT = 10,
  // This is in `real`.
  PW_KIND_FLOAT = 11,
} pwArgumentKind;

typedef struct pwArgument {
  pwArgumentRole role;
  pwArgumentKind kind;
  const void *pointer;
  int64_t integer;
  double real;
  // If there is one, `pointer` must not be null.
  const char *requiredName;
} pwArgument;

// The two phases. Views that are not contiguous are copied, so kernels see none.
aclnnStatus pwOperatorGetWorkspaceSize(const char *operatorName, const pwArgument *arguments, size_t argumentCount,
                                       uint64_t *workspaceSize, aclOpExecutor **executor);
aclnnStatus pwOperatorRun(void *workspace, uint64_t workspaceSize, aclOpExecutor *executor, aclrtStream stream);

typedef struct pwCacheCounts {
  uint64_t hits, misses, entries;
} pwCacheCounts;

// Of the launch cache, since the library started.
aclnnStatus pwGetCacheCounts(pwCacheCounts *counts);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop
