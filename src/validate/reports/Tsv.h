// The table that PTOAS's board validation writes, so that the scripts that read it keep working.
#pragma once

#include "validate/Result.h"

#include <map>

namespace pw::validate {

inline constexpr StringRef kTsvHeader = "testcase\tstatus\tstage\tinfo\n";

struct Row {
  std::string testcase;
  Status status = Status::Ok;
  // gen, build or run.
  std::string stage;
  std::string info;

  static Row of(const Result &result);
  // With its line end.
  std::string text() const;
  bool hadExpectedOutput() const;
};

// The `testcase` of a case with this name.
std::string tsvNameOf(StringRef name);

// Adds the rows by their `testcase`. The file may be several tables, one after another.
Error readTsv(const std::string &path, std::map<std::string, Row> &rows);

} // namespace pw::validate
