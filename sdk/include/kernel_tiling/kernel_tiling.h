// The tiling structs of the high-level API. Using one is an error that names it: see ascendc/missing.h.
#pragma once

#include "kernel_operator.h"
