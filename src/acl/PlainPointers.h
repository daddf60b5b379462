// Loads and stores that a kernel makes through plain pointers into global memory.
//
// `pipewright cc` has the host's compiler call a function before each access, as it does for KernelAddressSanitizer.
// Those that fall in an allocation of the device become work of the scalar unit. The vendor's compiler may maintain the
// scalar cache around such accesses by itself, so each is taken to reach memory at once.
#pragma once

#include "report/Finding.h"

namespace pw::acl {

// Cores may signal through volatile words, which look like any other, so their race is only a warning.
void softenIfBetweenPointers(Finding &finding);

} // namespace pw::acl
