#include "validate/board/Folder.h"

#include "cli/Files.h"
#include "report/Json.h"
#include "validate/board/PtoIsa.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include <filesystem>
#include <set>

namespace pw::validate {
namespace {

namespace fs = std::filesystem;
namespace json = llvm::json;

constexpr StringRef kManifest = "export.json";

std::string expectedFileOf(unsigned position) { return llvm::formatv("arg{0}.expected.npy", position); }

bool isExportedName(StringRef name) {
  return llvm::is_contained({kKernelSource, kLaunchSource, kMainSource, kRunnerLog}, name) ||
         llvm::Regex(R"(^arg[0-9]+\.(bin|out\.bin|expected\.npy)$)").match(name);
}

// None if there is no such folder.
std::vector<fs::path> filesIn(const std::string &folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    if (std::error_code ignored; !entry->is_directory(ignored))
      files.push_back(entry->path());
  return files;
}

bool hasManifest(const Folder &folder) {
  const std::optional<json::Value> manifest = llvm::expectedToOptional(readJson(folder.pathOf(kManifest)));
  return manifest && manifest->getAsObject() && manifest->getAsObject()->get("pto_isa_commit");
}

json::Object jsonOf(unsigned position, const Expectation &output) {
  json::Object entry{{"position", position},
                     {"label", jsonText(output.label)},
                     {"file", outputFileOf(position)},
                     {"dtype", jsonText(nameOf(output.element))},
                     {"expected", expectedFileOf(position)}};
  if (output.tolerance) {
    entry["atol"] = output.tolerance->absolute;
    entry["rtol"] = output.tolerance->relative;
  }
  return entry;
}

} // namespace

std::string inputFileOf(unsigned position) { return llvm::formatv("arg{0}.bin", position); }
std::string outputFileOf(unsigned position) { return llvm::formatv("arg{0}.out.bin", position); }

// The name of a file called "...pto" is "..", and must not lead out of the root.
Folder::Folder(const std::string &root, const Case &exported)
    : folder(StringRef(root).rtrim('/')), caseName(exported.name) {
  for (const StringRef part : llvm::split(caseName, '/'))
    folder += (part.ltrim('.').empty() ? "/_" : "/") + part.str();
}

Error Folder::refuseToReplace(ArrayRef<Folder> folders, ArrayRef<std::string> files) {
  std::error_code error;
  std::set<fs::path> realFolders;
  for (const Folder &each : folders) {
    if (!filesIn(each.path()).empty() && !hasManifest(each))
      return errorAt(each.path(), "this folder has files that no export wrote; give --export a new folder");
    realFolders.insert(fs::weakly_canonical(fs::absolute(each.path(), error), error));
  }
  for (const std::string &file : files) {
    const fs::path real = fs::weakly_canonical(fs::absolute(file, error), error);
    if (realFolders.contains(real.parent_path()) &&
        (real.filename() == kManifest.str() || isExportedName(real.filename().string())))
      return errorAt(file, "the export would replace this file");
  }
  return Error::success();
}

Error Folder::clear() const {
  for (const fs::path &file : filesIn(folder))
    if (std::error_code error; isExportedName(file.filename().string()) && !fs::remove(file, error))
      return errorAt(file.string(), error.message());
  return Error::success();
}

Error Folder::write(StringRef file, StringRef contents, StringRef moreContents) const {
  Error error = writeWhole(pathOf(file), contents, moreContents);
  return error ? errorAt(pathOf(file), llvm::toString(std::move(error))) : Error::success();
}

Error Folder::writeManifest(const Manifest &manifest) const {
  if (std::error_code error; !fs::create_directories(folder, error) && error)
    return errorAt(folder, error.message());
  json::Array outputs;
  for (const auto &[position, output] : manifest.outputs)
    outputs.push_back(jsonOf(position, output));
  const json::Value whole = json::Object{{"case", caseName},
                                         {"arch", manifest.arch},
                                         {"cores", manifest.cores},
                                         {"pto_isa_commit", pinnedPtoIsaCommit()},
                                         {"compared_with", nameOf(manifest.reference)},
                                         {"outputs", std::move(outputs)}};
  if (Error error = write(kManifest, llvm::formatv("{0:2}\n", whole).str()))
    return error;
  for (const auto &[position, output] : manifest.outputs)
    if (Error error = write(expectedFileOf(position), npyHeader(output.wanted.element, output.wanted.shape),
                            asText(output.wanted.bytes)))
      return error;
  return Error::success();
}

Expected<Manifest> Folder::readManifest() const {
  Expected<json::Value> whole = readJson(pathOf(kManifest));
  if (!whole)
    return whole.takeError();
  const auto damaged = [&] { return errorAt(pathOf(kManifest), "the file has changed since the export"); };
  Manifest manifest;
  json::Path::Root root;
  json::ObjectMapper fields(*whole, root);
  std::string reference;
  if (!fields || !fields.map("arch", manifest.arch) || !fields.map("cores", manifest.cores) ||
      !fields.map("compared_with", reference) || !whole->getAsObject()->getArray("outputs"))
    return damaged();
  for (const Reference each : {Reference::ExpectedOutput, Reference::VirtualNpu})
    if (reference == nameOf(each))
      manifest.reference = each;
  for (const json::Value &entry : *whole->getAsObject()->getArray("outputs")) {
    json::ObjectMapper own(entry, root);
    int position = 0;
    std::string label, dtype;
    std::optional<double> absolute, relative;
    if (!own || !own.map("position", position) || !own.map("label", label) || !own.map("dtype", dtype) ||
        !own.map("atol", absolute) || !own.map("rtol", relative) || !elementNamed(dtype))
      return damaged();
    Expectation &output = manifest.outputs[position] = {label, *elementNamed(dtype)};
    if (absolute && relative)
      output.tolerance = Tolerance{*absolute, *relative};
    const std::string expected = pathOf(expectedFileOf(position));
    if (Error error = readExpected(expected, output.element).moveInto(output.wanted))
      return errorAt(expected, llvm::toString(std::move(error)));
  }
  return manifest;
}

} // namespace pw::validate
