// The receiving end of profiling/prof_api.h.
#pragma once

#include <llvm/Support/JSON.h>

namespace pw::acl {

// Those that the program has not taken.
llvm::json::Array profilingRecordsAsJson();

void reportAttributes(std::string text);

} // namespace pw::acl
