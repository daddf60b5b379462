#pragma once

namespace pw::oplib {

// Whether the program has set ACL_OPT_DETERMINISTIC.
bool wantsDeterminism();

} // namespace pw::oplib
