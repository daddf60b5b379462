// The user's command, which builds and runs an exported case, as on a board.
#pragma once

#include "validate/Settings.h"
#include "validate/Workers.h"
#include "validate/board/Folder.h"

namespace pw::validate {

// In a worker: runs the command in the folder, and compares the outputs that it leaves there.
void runAndCompare(const Settings &settings, const Folder &folder, Bench &bench);

// Whether the runner failed because the device would not open, which no case is to blame for.
bool lacksDevice(const Result &result, StringRef printed);

// Gives a failure of the runner the line that seems to explain it, and the end of what it printed.
void explainWithLog(Result &result, StringRef printed);

} // namespace pw::validate
