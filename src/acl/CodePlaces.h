// Places in the program that are known by a return address. Finding the line is slow, so it waits for a finding.
#pragma once

#include "report/Finding.h"

namespace pw::acl {

// "/bin/demo+0x11a4".
std::string placeOfCall(const void *returnAddress);

bool isCodePlace(const FindingLocation &place);
// Gives such a place its file and line, if the program has debug information and binutils' addr2line is installed.
void findLine(FindingLocation &place);

} // namespace pw::acl
