#include "validate/reports/Tsv.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace pw::validate {
namespace {

constexpr StringRef kValidationKinds[] = {"validation=no-golden", "validation=independent-golden",
                                          "validation=simulator-golden"};

// Readers take a quote at the start for quoting, spreadsheets take a sign for a formula, and both may trim spaces.
std::string fieldOf(StringRef text) {
  std::string field = printable(text);
  if (field.ends_with(' '))
    field.replace(field.size() - 1, 1, "\\x20");
  if (!field.empty() && StringRef("\"=+-@# ").contains(field.front()))
    field.replace(0, 1, "\\x" + llvm::toHex(field.substr(0, 1), /*LowerCase=*/true));
  return field;
}

StringRef coarseNameOf(Stage stage) {
  if (stage == Stage::Case || stage == Stage::Export)
    return "gen";
  return stage < Stage::Run ? "build" : "run";
}

int exitStatusOf(const Result &failure) {
  if (failure.runnerStatus != 0)
    return failure.runnerStatus;
  return failure.stage == Stage::Compare || failure.stage == Stage::RunnerCompare ? 2 : 1;
}

// A spreadsheet may have put it in quotes.
std::string unquoted(StringRef field) {
  field = field.trim();
  if (field.size() < 2 || !field.starts_with('"') || !field.ends_with('"'))
    return field.str();
  return llvm::join(llvm::split(field.drop_front().drop_back(), "\"\""), "\"");
}

using Fields = llvm::SmallVector<std::string>;

std::string fieldNamed(StringRef column, const Fields &header, const Fields &fields) {
  for (const auto [name, field] : llvm::zip(header, fields))
    if (column.equals_insensitive(name))
      return field;
  return "";
}

bool isHeader(const Fields &fields) {
  return !fieldNamed("testcase", fields, fields).empty() && !fieldNamed("status", fields, fields).empty();
}

Expected<Row> rowOf(const Fields &header, const Fields &fields, const Twine &place) {
  Row row{.testcase = fieldNamed("testcase", header, fields),
          .stage = StringRef(fieldNamed("stage", header, fields)).lower(),
          .info = fieldNamed("info", header, fields)};
  if (row.testcase.empty())
    return errorAt(place, "the row names no testcase");
  const std::string word = fieldNamed("status", header, fields);
  for (const Status status : {Status::Ok, Status::Fail, Status::Skip})
    if (nameOf(status).equals_insensitive(word)) {
      row.status = status;
      return row;
    }
  return errorAt(place, "expected the status OK, FAIL or SKIP, but found '" + word + "'");
}

} // namespace

std::string tsvNameOf(StringRef name) { return fieldOf(name); }

Row Row::of(const Result &result) {
  Row row{tsvNameOf(result.name), result.status, coarseNameOf(result.stage).str(), result.summary()};
  if (result.status == Status::Ok) {
    row.stage = coarseNameOf(Stage::Run);
    row.info = kValidationKinds[llvm::to_underlying(result.reference)];
  } else if (result.status == Status::Fail) {
    row.info = llvm::formatv("exit={0} {1}", exitStatusOf(result), result.summary());
  }
  return row;
}

std::string Row::text() const {
  return llvm::formatv("{0}\t{1}\t{2}\t{3}\n", testcase, nameOf(status), stage, fieldOf(info));
}

bool Row::hadExpectedOutput() const { return info == kValidationKinds[llvm::to_underlying(Reference::ExpectedOutput)]; }

Error readTsv(const std::string &path, std::map<std::string, Row> &rows) {
  Expected<std::vector<std::string>> lines = readLines(path);
  if (!lines)
    return lines.takeError();
  Fields header;
  for (const auto [index, line] : llvm::enumerate(*lines)) {
    Fields fields;
    for (const StringRef field : llvm::split(line, '\t'))
      fields.push_back(unquoted(field));
    if (isHeader(fields)) {
      header = std::move(fields);
      continue;
    }
    // What comes before the header is a title.
    if (header.empty() || line.starts_with('#') || llvm::all_of(fields, std::mem_fn(&std::string::empty)))
      continue;
    const std::string place = path + ":" + std::to_string(index + 1);
    Expected<Row> row = rowOf(header, fields, place);
    if (!row)
      return row.takeError();
    if (const Row &kept = rows.try_emplace(row->testcase, *row).first->second; kept.status != row->status)
      return errorAt(place, "'" + row->testcase + "' is " + nameOf(row->status) + " here, but " + nameOf(kept.status) +
                                " in an earlier row");
  }
  if (header.empty())
    return errorAt(
        path, "no line names the columns 'testcase' and 'status', with a tab between; a baseline is what --tsv writes");
  return Error::success();
}

} // namespace pw::validate
