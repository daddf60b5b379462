#include "oplib/package/OpsInfo.h"

namespace pw::oplib {
namespace {

namespace json = llvm::json;

// RFC 7386.
void mergePatch(json::Value &target, const json::Value &patch) {
  if (!patch.getAsObject()) {
    target = patch;
    return;
  }
  if (!target.getAsObject())
    target = json::Object();
  for (const auto &[name, value] : *patch.getAsObject()) {
    if (value.getAsNull())
      target.getAsObject()->erase(name);
    else
      mergePatch((*target.getAsObject())[name.str()], value);
  }
}

// The highest priority first.
std::vector<Path> filesOf(const Package &package, StringRef soc) {
  std::vector<Path> files = entriesOf(package.opsInfoFolder(soc));
  std::erase_if(files, [](const Path &file) { return file.extension() != ".json"; });
  std::ranges::sort(files, {}, [](const Path &file) {
    return std::pair(StringRef(file.filename().native()).contains("ops-info-legacy"), file);
  });
  return files;
}

} // namespace

OpsInfo::OpsInfo(ArrayRef<Package> packages, StringRef soc) {
  for (const Package &package : llvm::reverse(packages)) {
    const std::vector<Path> files = filesOf(package, soc);
    for (const Path &path : llvm::reverse(files)) {
      const JsonFile file(path, ACLNN_ERR_INNER_LOAD_JSON_FAILED);
      // Once merged, a mistyped field could not be traced to its file.
      for (const StringRef name : file.root().names())
        file[name]["opFile"]["value"].textOr("");
      mergePatch(merged, file.root().raw());
    }
  }
}

std::vector<std::string> OpsInfo::operatorNames() const {
  std::vector<std::string> names;
  for (const auto &member : *merged.getAsObject())
    names.push_back(member.first.str());
  llvm::sort(names);
  return names;
}

std::optional<StringRef> OpsInfo::opFileOf(StringRef operatorName) const {
  const json::Object *info = find(operatorName);
  const json::Object *file = info ? info->getObject("opFile") : nullptr;
  return file ? file->getString("value") : std::nullopt;
}

} // namespace pw::oplib
