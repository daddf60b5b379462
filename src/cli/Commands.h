// The commands. Each takes the name that it was called by and the words after it, and returns the exit status.
#pragma once

#include <span>

namespace pw {

using Arguments = std::span<const char *const>;

int compileCommand(const char *name, Arguments arguments);
int ccCommand(const char *name, Arguments arguments);
int checkCommand(const char *name, Arguments arguments);
int runCommand(const char *name, Arguments arguments);
int opCommand(const char *name, Arguments arguments);
int lspCommand(const char *name, Arguments arguments);
int completionCommand(const char *name, Arguments arguments);
int validateCommand(const char *name, Arguments arguments);

} // namespace pw
