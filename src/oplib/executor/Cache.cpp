#include "oplib/executor/Cache.h"

#include <llvm/ADT/APInt.h>

namespace pw::oplib {

size_t Cache::limitFrom(const char *setting) {
  constexpr size_t kUsual = 10'000;
  constexpr size_t kMost = 10'000'000;
  llvm::APInt limit;
  return llvm::StringRef(setting).trim().getAsInteger(10, limit) ? kUsual : limit.getLimitedValue(kMost);
}

std::shared_ptr<Plan> Cache::find(llvm::StringRef key) {
  const std::scoped_lock lock(mutex);
  const auto found = byKey.find(key);
  ++(found == byKey.end() ? misses : hits);
  if (found == byKey.end())
    return nullptr;
  entries.splice(entries.begin(), entries, found->second);
  return found->second->second;
}

void Cache::store(std::string key, std::shared_ptr<Plan> plan) {
  const std::scoped_lock lock(mutex);
  if (limit == 0 || key.size() > kLongestKey || byKey.contains(key))
    return;
  if (entries.size() == limit) {
    byKey.erase(entries.back().first);
    entries.pop_back();
  }
  entries.emplace_front(std::move(key), std::move(plan));
  byKey[entries.front().first] = entries.begin();
}

pwCacheCounts Cache::counts() {
  const std::scoped_lock lock(mutex);
  return {hits, misses, entries.size()};
}

} // namespace pw::oplib
