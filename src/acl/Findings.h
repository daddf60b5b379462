// The findings of the process: printed as they come, and kept for its end.
#pragma once

#include "acl/Call.h"

namespace pw::acl {

// One that repeats an earlier finding's kind and places is dropped, so a loop of launches says it once.
void report(Finding finding);

std::vector<Finding> findingsSoFar();

// The line of the program that made the call, if it has debug information; otherwise the address in its file.
FindingLocation locate(const Call &call, std::string note = {});

} // namespace pw::acl
