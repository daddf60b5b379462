// What the process leaves in the files that PIPEWRIGHT_TRACE and PIPEWRIGHT_JSON name.
#pragma once

#include "profile/Trace.h"

namespace pw::acl {

// Whether a trace is wanted, and can take the pipes of another launch.
bool traceHasRoom();

// While the launch's buffers live.
void record(const profile::LaunchSpan &launch, const timing::Timeline &timeline);

// Prints what goes wrong.
bool writeRecordings();

} // namespace pw::acl
