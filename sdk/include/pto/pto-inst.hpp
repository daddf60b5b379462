// The tile instructions of pto-isa, for the virtual NPU. docs/pto-headers.md says what is covered.
#pragma once

#include "pto/comm/pto_comm_inst.hpp"
#include "pto/common/debug.h"
#include "pto/instructions/absent.hpp"
#include "pto/instructions/convolution.hpp"
#include "pto/instructions/fifos.hpp"
#include "pto/instructions/gathers.hpp"
#include "pto/instructions/intrinsics.hpp"
#include "pto/instructions/matrix.hpp"
#include "pto/instructions/quantization.hpp"
#include "pto/instructions/transfers.hpp"
#include "pto/instructions/vector.hpp"

// Kernels also call these by the names of pto-isa's inner layer.
#define TASSIGN_IMPL TASSIGN
#define TCONCAT_IMPL TCONCAT
#define TCVT_IMPL TCVT
#define TGET_IMPL TGET
#define TLOAD_IMPL TLOAD
#define TPUT_IMPL TPUT
#define TREDUCE_IMPL TREDUCE
#define TROWEXPANDSUB_IMPL TROWEXPANDSUB
#define TSTORE_IMPL TSTORE
