// The plans of recent calls, by the bytes of their arguments. The one that has gone unused longest makes room.
#pragma once

#include "pipewright/operator_call.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

#include <list>
#include <memory>
#include <mutex>

namespace pw::oplib {

struct Plan;

class Cache {
public:
  static constexpr size_t kLongestKey = 8192;
  // From the value of ACLNN_CACHE_LIMIT, which may be null.
  static size_t limitFrom(const char *setting);

  explicit Cache(size_t limit) : limit(limit) {}

  std::shared_ptr<Plan> find(llvm::StringRef key);
  void store(std::string key, std::shared_ptr<Plan> plan);
  pwCacheCounts counts();

private:
  // The latest first.
  using Entries = std::list<std::pair<std::string, std::shared_ptr<Plan>>>;

  const size_t limit;
  std::mutex mutex;
  Entries entries;
  llvm::DenseMap<llvm::StringRef, Entries::iterator> byKey;
  uint64_t hits = 0, misses = 0;
};

} // namespace pw::oplib
