// The timing of a run, as text and as JSON.
#pragma once

#include "report/Json.h"
#include "timing/Summary.h"

namespace pw {

void printTiming(const timing::Summary &summary, llvm::raw_ostream &out);
void addTiming(const timing::Summary &summary, llvm::json::Object &report);

} // namespace pw
