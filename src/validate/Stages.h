// Takes one case through compile, check, run and compare, and exports it if that is wanted.
#pragma once

#include "validate/Settings.h"
#include "validate/Workers.h"
#include "validate/board/PtoIsa.h"

namespace pw::validate {

// Only in a worker, since it parses the case's flags with the process's one parser. `library` may be null.
void runStages(const Case &subject, const Settings &settings, const PtoIsa *library, Bench &bench);

} // namespace pw::validate
