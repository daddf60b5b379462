#pragma once

// clang drops the messages of a system header. Its warning must not become an error under -Werror.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic warning "-W#warnings"
#warning "kernel_npu_debug.h is internal to Ascend C; include kernel_operator.h instead"
#pragma clang diagnostic pop
#else
#pragma message("kernel_npu_debug.h is internal to Ascend C; include kernel_operator.h instead")
#endif

#include "kernel_operator.h"
