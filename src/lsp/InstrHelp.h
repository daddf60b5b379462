// What an editor shows about an instruction, from its record.
#pragma once

#include "dialect/Record.h"

namespace pw::lsp {

// Null if no instruction has this mnemonic.
const InstrRecord *findRecord(StringRef mnemonic);

std::string markdownOf(const InstrRecord &record);

} // namespace pw::lsp
