// What the handles of aclnn/acl_meta.h point to.
#pragma once

#include "aclnn/acl_meta.h"
#include "oplib/package/Call.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>

// An executor holds its tensors, so that destroying one before the second phase does no harm.
struct aclTensor : llvm::ThreadSafeRefCountedBase<aclTensor> {
  pw::oplib::View view;
  void *data = nullptr;
};

struct aclScalar {
  ge::DataType type;
  std::string bytes;
};

struct aclIntArray {
  std::vector<int64_t> items;
};

struct aclFloatArray {
  std::vector<float> items;
};

struct aclBoolArray {
  std::vector<uint8_t> items;
};

struct aclTensorList {
  std::vector<const aclTensor *> items;
};

struct aclScalarList {
  std::vector<const aclScalar *> items;
};
