// Finds the cases under some paths.
#pragma once

#include "validate/cases/Case.h"

namespace pw::validate {

// Sorted by name. A name is the path from the nearest folder that holds all the roots, so no two are the same.
// What cannot be read below a root is a case with a fault; a root that has no case is an error.
Expected<std::vector<Case>> findCases(ArrayRef<std::string> roots);

} // namespace pw::validate
