// A chip can run tiling functions itself, within a graph. For an `aclnn` call they run on the host like any other.
#pragma once

#include "register/op_impl_registry.h"

#define DEVICE_IMPL_OP_OPTILING(name) IMPL_OP_OPTILING(name)
