// `pipewright cc` rewrites `<<<>>>` in every run mode, so CPU mode needs nothing more than its older way to launch.
#pragma once

#include "tikicpulib.h"
