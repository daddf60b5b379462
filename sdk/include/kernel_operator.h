// Ascend C, for the virtual NPU. docs/ascendc.md lists what is covered.
#pragma once

#include "ascendc/checks.h"
#include "ascendc/copy.h"
#include "ascendc/cube.h"
#include "ascendc/pipe.h"
#include "ascendc/sync.h"
