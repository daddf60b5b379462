// The `aclnn` functions of an operator, in C. They take its inputs, then its attributes, then its outputs.
#pragma once

#include "oplib/authoring/Definition.h"

namespace pw::oplib {

std::string aclnnHeaderOf(const Definition &definition);
// It needs no header of the package.
std::string aclnnSourceOf(const Definition &definition);

} // namespace pw::oplib
