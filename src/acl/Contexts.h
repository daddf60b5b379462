// Devices, their contexts, and the streams of those.
#pragma once

#include "acl/Stream.h"

namespace pw::acl {

struct Context {
  static constexpr const char *kNoun = "the context";

  int32_t device = 0;
  aclrtStream defaultStream = nullptr;
};

void requireDevice(int64_t device);

// Each makes the context the thread's own.
void openDevice(int32_t device);
aclrtContext createContext(int32_t device);
void useContext(aclrtContext context);

// The default context goes when each opening has been closed, or at once if forced.
void closeDevice(int32_t device, bool isForced);
void destroyContext(aclrtContext context);

// These refuse if the thread has none.
aclrtContext currentContextHandle();
Context currentContext();

aclrtStream createStream();
void destroyStream(aclrtStream stream);
void watchStreams(const std::string &name, aclrtStreamStateCallback callback, void *argument);

// Null is the default stream of the thread's context.
std::shared_ptr<Stream> streamOf(aclrtStream stream);
// For giving it work: it must be of the thread's context.
std::shared_ptr<Stream> ownStreamOf(aclrtStream stream);
// Of all devices, or of one.
std::vector<Mark> markStreams(std::optional<int32_t> device = std::nullopt);

} // namespace pw::acl
