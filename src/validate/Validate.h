// `pipewright validate`. docs/validation.md describes it.
//
// First every case goes through the virtual NPU, many at a time. Then those that passed go to the runner, if there is
// one, so nothing is built for a board before all that can be said without one has been said.
#pragma once

#include "validate/Settings.h"

namespace pw::validate {

// Prints all that there is to say, and returns the exit status. After a signal it ends the process with that signal.
int validate(const Settings &settings);

} // namespace pw::validate
