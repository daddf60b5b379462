#pragma once

#include "acl/Call.h"

#include <atomic>
#include <map>
#include <mutex>

namespace pw::acl {

inline std::atomic<uintptr_t> lastHandle = 0x1000;

// Objects by their handles. No handle is given out twice, so one that is stale or of another kind is always refused.
template <typename Object>
class Handles {
public:
  using Pointer = std::shared_ptr<Object>;

  void *add(Pointer object) {
    const std::scoped_lock lock(mutex);
    return objects.emplace(std::bit_cast<void *>(lastHandle += 16), std::move(object)).first->first;
  }

  Pointer find(void *handle) const {
    const std::scoped_lock lock(mutex);
    const auto found = objects.find(handle);
    return found == objects.end() ? nullptr : found->second;
  }

  Pointer get(void *handle) const { return live(find(required(handle, Object::kNoun))); }

  // The object lasts while others hold it. Null if the handle is not live.
  Pointer remove(void *handle) {
    const std::scoped_lock lock(mutex);
    const auto node = objects.extract(handle);
    return node ? node.mapped() : nullptr;
  }

  Pointer take(void *handle) { return live(remove(required(handle, Object::kNoun))); }

  // The oldest first.
  std::map<void *, Pointer> all() const {
    const std::scoped_lock lock(mutex);
    return objects;
  }

private:
  static Pointer live(Pointer object) {
    if (!object)
      refuse(ACL_ERROR_RT_INVALID_HANDLE, {Object::kNoun, " has been destroyed, or was never made"});
    return object;
  }

  mutable std::mutex mutex;
  std::map<void *, Pointer> objects;
};

} // namespace pw::acl
