// Kernels that only include this build. The high-level Matmul itself is missing: see ascendc/missing.h.
#pragma once

#include "kernel_operator.h"
