// An outcome as whole documents. Each takes the results in the order that they have.
#pragma once

#include "validate/reports/Baseline.h"

namespace pw::validate {

std::string junitOf(const Outcome &outcome);

// One file with no scripts. `baseline` may be null.
std::string htmlOf(const Outcome &outcome, const Baseline *baseline);

// As the text of an element or an attribute, in XML or HTML.
std::string markupOf(StringRef text);

// The warnings of the case, then its details.
std::string longTextOf(const Result &result);

} // namespace pw::validate
