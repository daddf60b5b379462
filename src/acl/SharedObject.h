// A binary here is a shared object for the host.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <memory>

namespace pw::acl {

// Refuses anything else, and one that is cut short, on which the loader would crash.
void requireSharedObject(llvm::StringRef bytes);

// Each load is a copy of its own, and lasts while the result is held.
std::shared_ptr<void> loadSharedObject(llvm::StringRef bytes);

} // namespace pw::acl
