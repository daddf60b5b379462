#include "validate/Result.h"

#include "report/Json.h"

#include <llvm/Support/FormatVariadic.h>

namespace pw::validate {
namespace {

namespace json = llvm::json;

constexpr std::array<StringRef, 3> kStatusNames{"OK", "FAIL", "SKIP"};
constexpr std::array<StringRef, 9> kStageNames{"case",    "compile", "pto-isa", "check",         "run",
                                               "compare", "export",  "runner",  "runner-compare"};
constexpr std::array<StringRef, 3> kReferenceNames{"nothing", "expected-output", "virtual-npu"};

template <typename Enum>
bool readName(const json::Object &object, StringRef key, ArrayRef<StringRef> names, Enum &value) {
  const StringRef *found = llvm::find(names, object.getString(key));
  value = static_cast<Enum>(found - names.begin());
  return found != names.end();
}

} // namespace

StringRef nameOf(Status status) { return kStatusNames[llvm::to_underlying(status)]; }
StringRef nameOf(Stage stage) { return kStageNames[llvm::to_underlying(stage)]; }
StringRef nameOf(Reference reference) { return kReferenceNames[llvm::to_underlying(reference)]; }

std::string Result::summary() const {
  if (status != Status::Ok)
    return (status == Status::Skip && stage == Stage::Case ? "" : nameOf(stage).str() + ": ") + printable(cause);
  if (reference == Reference::Nothing)
    return "not compared: no expected output";
  if (reference == Reference::VirtualNpu)
    return "no expected output; the runner agrees with the virtual NPU";
  return stage == Stage::RunnerCompare ? "compared with the expected output, the runner's too"
                                       : "compared with the expected output";
}

size_t Result::warningCount() const {
  return warnings.size() + llvm::count_if(findings, [](const json::Value &finding) {
           return finding.getAsObject()->getString("severity") == StringRef(nameOf(Severity::Warning));
         });
}

json::Value toJSON(const Result &result) {
  json::Array warnings;
  for (const std::string &warning : result.warnings)
    warnings.push_back(jsonText(warning));
  return json::Object{{"name", result.name},
                      {"status", nameOf(result.status)},
                      {"stage", nameOf(result.stage)},
                      {"compared_with", nameOf(result.reference)},
                      {"cause", jsonText(result.cause)},
                      {"details", jsonText(result.details)},
                      {"warnings", std::move(warnings)},
                      {"verdict", result.verdict},
                      {"runner_status", result.runnerStatus},
                      {"cycles", result.cycles},
                      {"seconds", result.seconds},
                      {"findings", json::Array(result.findings)}};
}

bool fromJSON(const json::Value &value, Result &result, json::Path path) {
  json::ObjectMapper fields(value, path);
  const json::Object *object = value.getAsObject();
  if (!fields || !object->getArray("findings"))
    return false;
  result.findings = *object->getArray("findings");
  return readName(*object, "status", kStatusNames, result.status) &&
         readName(*object, "stage", kStageNames, result.stage) &&
         readName(*object, "compared_with", kReferenceNames, result.reference) && fields.map("name", result.name) &&
         fields.map("cause", result.cause) && fields.map("details", result.details) &&
         fields.map("warnings", result.warnings) && fields.map("verdict", result.verdict) &&
         fields.map("runner_status", result.runnerStatus) && fields.map("cycles", result.cycles) &&
         fields.map("seconds", result.seconds);
}

size_t Outcome::count(Status status) const {
  return llvm::count_if(results, [&](const Result &result) { return result.status == status; });
}

std::string Outcome::totals() const {
  return llvm::formatv("OK {0} / FAIL {1} / SKIP {2}", count(Status::Ok), count(Status::Fail), count(Status::Skip));
}

std::string Outcome::coverage() const {
  const size_t compared = llvm::count_if(results, [](const Result &result) {
    return result.status == Status::Ok && result.reference == Reference::ExpectedOutput;
  });
  return llvm::formatv("Passed: {0} compared with an expected output, {1} without one", compared,
                       count(Status::Ok) - compared);
}

std::string Outcome::describeStop() const {
  return llvm::formatv("{0}; {1} of {2} did not finish", stop, caseCount - results.size(), countOf(caseCount, "case"));
}

} // namespace pw::validate
