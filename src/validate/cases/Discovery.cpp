#include "validate/cases/Discovery.h"

#include <llvm/ADT/StringSet.h>

#include <filesystem>
#include <map>

namespace pw::validate {
namespace {

namespace fs = std::filesystem;

bool isKernelName(const fs::path &path) { return StringRef(path.extension().native()).equals_insensitive(".pto"); }

// A link to nothing counts, so that it fails instead of being passed over.
bool holdsCase(const fs::path &folder) {
  std::error_code error;
  return fs::exists(fs::symlink_status(folder / kCaseFile.str(), error));
}

// Without following links, and without a separator at the end.
fs::path fullPathOf(const fs::path &path) {
  const fs::path full = fs::absolute(path).lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

std::string realPathOf(const fs::path &path) {
  std::error_code error;
  return fs::weakly_canonical(path, error).string();
}

class Search {
public:
  Error addRoot(const std::string &root);
  std::vector<Case> finish();

private:
  void add(const fs::path &place, const Case &found) {
    ++addedCount;
    byPlace.try_emplace(fullPathOf(place), found);
  }
  void addBare(const fs::path &kernel) { add(kernel, {.path = kernel.string(), .kernel = kernel.string()}); }
  void addFolder(const fs::path &folder);
  void dropKernelsOfOtherCases();

  // By the folder of a case, or by its bare kernel.
  std::map<fs::path, Case> byPlace;
  size_t addedCount = 0;
  std::optional<fs::path> base;
  // A link to one of these would lead in a circle.
  std::vector<std::string> openFolders;
};

void Search::addFolder(const fs::path &folder) {
  const std::string real = realPathOf(folder);
  if (llvm::is_contained(openFolders, real))
    return;
  openFolders.push_back(real);
  const bool isCase = holdsCase(folder);
  if (isCase)
    add(folder, readCase((folder / kCaseFile.str()).string()));
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (entry->path().filename().native().starts_with('.'))
      continue;
    if (std::error_code ignored; entry->is_directory(ignored))
      addFolder(entry->path());
    else if (!isCase && isKernelName(entry->path()))
      addBare(entry->path());
  }
  if (error)
    add(folder, {.path = folder.string(), .fault = llvm::toString(errorAt(folder.string(), error.message()))});
  openFolders.pop_back();
}

Error Search::addRoot(const std::string &root) {
  std::error_code error;
  const bool isFolder = fs::is_directory(root, error);
  if (error)
    return errorAt(root, error.message());
  const size_t countBefore = addedCount;
  fs::path place = root;
  if (isFolder) {
    addFolder(place);
  } else if (isKernelName(place)) {
    addBare(place);
  } else if (place.filename() == kCaseFile.str()) {
    place = fullPathOf(place).parent_path();
    add(place, readCase(root));
  } else {
    return errorAt(root, "this is not a folder, a .pto file or a " + kCaseFile);
  }
  if (addedCount == countBefore)
    return errorAt(root, "there is no " + kCaseFile + " and no .pto file under this folder");

  const fs::path full = fullPathOf(place);
  const fs::path own = byPlace.contains(full) ? full.parent_path() : full;
  base = base.value_or(own);
  while (std::mismatch(base->begin(), base->end(), own.begin(), own.end()).first != base->end())
    base = base->parent_path();
  return Error::success();
}

void Search::dropKernelsOfOtherCases() {
  llvm::StringSet<> taken;
  for (const Case &each : llvm::make_second_range(byPlace))
    if (!each.isBare() && !each.kernel.empty())
      taken.insert(realPathOf(each.kernel));
  std::erase_if(byPlace,
                [&](const auto &entry) { return entry.second.isBare() && taken.contains(realPathOf(entry.first)); });
}

std::vector<Case> Search::finish() {
  dropKernelsOfOtherCases();
  std::vector<Case> cases;
  llvm::StringSet<> names;
  // Folders get their names first, so `add.pto` beside `add/` keeps its extension.
  for (const bool isBare : {false, true})
    for (auto &[place, each] : byPlace) {
      if (each.isBare() != isBare)
        continue;
      const std::string whole = printable(place.lexically_relative(*base).string());
      each.name = isBare ? StringRef(whole).rsplit('.').first.str() : whole;
      // Only an escape beside its own spelling needs a number.
      for (unsigned tries = 1; !names.insert(each.name).second; ++tries)
        each.name = tries == 1 ? whole : whole + "~" + std::to_string(tries);
      cases.push_back(each);
    }
  std::ranges::sort(cases, {}, &Case::name);
  return cases;
}

} // namespace

Expected<std::vector<Case>> findCases(ArrayRef<std::string> roots) {
  Search search;
  for (const std::string &root : roots)
    if (Error error = search.addRoot(root))
      return error;
  return search.finish();
}

} // namespace pw::validate
