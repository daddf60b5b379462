#pragma once

#include "sync/Callees.h"
#include "sync/InsertSync.h"

namespace pw {

// Automatic sync for the body of one function, without its tail.
void syncFunction(func::FuncOp function, Arch arch, const SyncOptions &options, const Callees &callees);

} // namespace pw
