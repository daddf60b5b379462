// The findings of the process: printed as they come, and kept for its end.
#pragma once

#include "acl/Call.h"

namespace pw::acl {

// One that repeats an earlier finding's kind, places and kernel is dropped, so a loop of launches says it once.
// Returns its first place, as "FILE:LINE".
std::string report(Finding finding, const std::string &kernel = {});

std::vector<Finding> findingsSoFar();
// For a child that has just been forked.
void forgetFindingsOfParent();

FindingLocation locate(const Call &call, std::string note = {});

} // namespace pw::acl
