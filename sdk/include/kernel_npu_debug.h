#pragma once

#pragma message("kernel_npu_debug.h is internal to Ascend C; include kernel_operator.h instead")

#include "kernel_operator.h"
