#include "validate/cases/Selection.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Regex.h>

namespace pw::validate {
namespace {

struct Skip {
  std::string pattern;
  std::string reason;
  // The flag, or FILE:LINE.
  std::string origin;
};

Error readSkipList(const std::string &path, std::vector<Skip> &skips) {
  Expected<std::vector<std::string>> lines = readLines(path);
  if (!lines)
    return lines.takeError();
  const llvm::Regex comment("(^|[ \t])#");
  for (const auto [index, text] : llvm::enumerate(*lines)) {
    // Lists are pasted from pages, with their no-break spaces.
    const std::string plain = llvm::join(llvm::split(text, "\u00a0"), " ");
    const StringRef line = plain;
    llvm::SmallVector<StringRef> mark;
    const size_t end = comment.match(line, &mark) ? mark.front().begin() - line.begin() : line.size();
    const std::string origin = path + ":" + std::to_string(index + 1);
    const StringRef reason = line.substr(end).ltrim(" \t#").rtrim();
    if (const StringRef pattern = line.take_front(end).trim(); !pattern.empty())
      skips.push_back({pattern.str(), reason.empty() ? "listed at " + origin : reason.str(), origin});
  }
  return Error::success();
}

// A case answers to its name, to each folder above it, and to its last part.
llvm::StringMap<std::vector<Case *>> byHandle(std::vector<Case> &cases) {
  llvm::StringMap<std::vector<Case *>> handles;
  for (Case &each : cases) {
    const StringRef name = each.name;
    handles[name].push_back(&each);
    for (size_t slash = name.find('/'); slash != StringRef::npos; slash = name.find('/', slash + 1))
      handles[name.take_front(slash)].push_back(&each);
    if (name.contains('/'))
      handles[name.rsplit('/').second].push_back(&each);
  }
  return handles;
}

std::vector<Case *> matchesOf(StringRef pattern, const llvm::StringMap<std::vector<Case *>> &handles) {
  pattern.consume_front("./");
  pattern = pattern.rtrim('/');
  if (!handles.contains(pattern) && !pattern.consume_back(".pto"))
    pattern.consume_back("/" + kCaseFile.str());
  if (handles.contains(pattern) || pattern.find_first_of("*?[") == StringRef::npos)
    return handles.lookup(pattern);
  std::vector<Case *> matches;
  if (const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern)))
    for (const auto &[handle, cases] : handles)
      if (glob->match(handle))
        llvm::append_range(matches, cases);
  return matches;
}

Error markSkips(const Selection &selection, std::vector<Case> &cases, std::vector<std::string> &warnings) {
  std::vector<Skip> skips;
  for (const StringRef pattern : selection.skips)
    if (!pattern.trim().empty())
      skips.push_back({pattern.trim().str(), "named by --skip", "--skip"});
  for (const std::string &path : selection.skipLists)
    if (Error error = readSkipList(path, skips))
      return error;
  const auto handles = byHandle(cases);
  for (const Skip &skip : skips) {
    const std::vector<Case *> matches = matchesOf(printable(skip.pattern), handles);
    if (matches.empty())
      warnings.push_back(skip.origin + ": no case is named '" + skip.pattern + "'");
    for (Case *each : matches)
      each->skip = each->skip.value_or(skip.reason);
  }
  return Error::success();
}

Error keepMatches(StringRef flag, ArrayRef<std::string> patterns, bool isWanted, std::vector<Case> &cases) {
  if (patterns.empty())
    return Error::success();
  std::vector<llvm::Regex> expressions;
  for (const std::string &pattern : patterns)
    if (std::string fault; !expressions.emplace_back(pattern).isValid(fault))
      return errorAt(flag, "'" + Twine(pattern) + "' is not a regular expression: " + fault);
  std::erase_if(cases, [&](const Case &each) {
    return llvm::any_of(expressions, [&](const llvm::Regex &expression) { return expression.match(each.name); }) !=
           isWanted;
  });
  return cases.empty() ? errorAt(flag, "no case is left") : Error::success();
}

// Neighbours tend to cost the same, so they go to different shards.
Error keepShard(StringRef shard, std::vector<Case> &cases) {
  size_t own = 0;
  size_t count = 0;
  if (shard.split('/').first.getAsInteger(10, own) || shard.split('/').second.getAsInteger(10, count) || own < 1 ||
      own > count)
    return errorAt("--shard", "expected I/N with I from 1 to N, such as 2/4, but found '" + shard + "'");
  std::vector<Case> kept;
  for (auto [index, each] : llvm::enumerate(cases))
    if (index % count == own - 1)
      kept.push_back(std::move(each));
  cases = std::move(kept);
  return Error::success();
}

} // namespace

Error select(const Selection &selection, std::vector<Case> &cases, std::vector<std::string> &warnings) {
  if (Error error = markSkips(selection, cases, warnings))
    return error;
  if (Error error = keepMatches("--filter", selection.filters, /*isWanted=*/true, cases))
    return error;
  if (Error error = keepMatches("--exclude", selection.exclusions, /*isWanted=*/false, cases))
    return error;
  return selection.shard.empty() ? Error::success() : keepShard(selection.shard, cases);
}

} // namespace pw::validate
