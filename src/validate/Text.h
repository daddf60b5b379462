// Users' text, on its way in and out.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/JSON.h>

#include <string>
#include <vector>

namespace pw::validate {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using llvm::Twine;

// Safe for a terminal, a TSV field and XML: control characters and bytes that are not UTF-8 become `\xNN`.
std::string printable(StringRef text);
// Likewise, but line feeds and tabs stay.
std::string printableLines(StringRef text);

// As one word of a POSIX shell.
std::string shellWord(StringRef text);
// "1 case", "2 cases".
std::string countOf(size_t count, StringRef noun);

// Puts each part where the form has its `{{name}}`. The parts are not searched.
std::string fillIn(StringRef form, const llvm::StringMap<std::string> &parts);

// The message is a whole diagnostic: "PLACE: error: ...".
Error errorAt(const Twine &place, const Twine &message);

// Each with any of the usual line ends, and without it.
Expected<std::vector<std::string>> readLines(const std::string &path);
Expected<llvm::json::Value> readJson(const std::string &path);

} // namespace pw::validate
