// The recent uses of one allocation, which show work on different streams that nothing orders.
#pragma once

#include "acl/Call.h"
#include "acl/Order.h"

#include <mutex>

namespace pw::acl {

struct Use {
  // Atomic updates do not conflict with each other.
  enum class Kind : uint8_t { Read, Write, Atomic, Free };

  Kind kind = Kind::Read;
  std::vector<StridedBytes> bytes;
  // A call of the host's, or else a kernel and its first such instruction.
  Call call;
  std::string kernel;
  const device::Site *site = nullptr;
};

class Uses {
public:
  // Call it when the work has been done. Reports a conflict with an earlier use. False if the memory had been freed.
  bool add(const std::string &allocation, const Moment &moment, Use use);

private:
  struct Entry {
    std::shared_ptr<const Step> step;
    Use use;
  };

  std::mutex mutex;
  std::deque<Entry> entries;
  std::optional<Entry> freed;
};

} // namespace pw::acl
