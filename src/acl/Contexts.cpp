#include "acl/Contexts.h"

#include "acl/Handles.h"
#include "acl/Lasting.h"
#include "acl/Settings.h"

namespace pw::acl {
namespace {

struct Opened {
  aclrtContext context = nullptr;
  unsigned count = 0;
};

struct Tables {
  Handles<Context> contexts;
  Handles<Stream> streams;
  // For the rest, and for a context while it is being made.
  std::mutex mutex;
  std::map<int32_t, Opened> devices;
  std::map<std::string, std::pair<aclrtStreamStateCallback, void *>> watchers;
};

Tables &tables() { return lasting<Tables>(); }

thread_local aclrtContext current = nullptr;

// Watchers may call the runtime, so no lock is held.
void tellWatchers(aclrtStream stream, aclrtStreamState state) {
  std::unique_lock lock(tables().mutex);
  const auto watchers = tables().watchers;
  lock.unlock();
  for (const auto &[name, watcher] : watchers)
    watcher.first(stream, state, watcher.second);
}

aclrtContext makeContext(int32_t device) {
  requireDevice(device);
  if (!settings().devicesOpen)
    refuse(ACL_ERROR_RT_DEV_SETUP_ERROR, {"device ", device, " is visible but cannot be opened (PIPEWRIGHT_DEVICES)"});
  const auto context = std::make_shared<Context>(Context{device});
  aclrtContext handle = tables().contexts.add(context);
  context->defaultStream = tables().streams.add(std::make_shared<Stream>(handle));
  return handle;
}

void endStream(aclrtStream handle) {
  tellWatchers(handle, ACL_RT_STREAM_STATE_DESTROY_PRE);
  if (const std::shared_ptr<Stream> stream = tables().streams.find(handle))
    stream->mark().await();
  tables().streams.remove(handle);
}

// A watcher may destroy the streams that it has made for an older one.
void endContext(aclrtContext context) {
  for (const auto &[handle, stream] : tables().streams.all())
    if (stream->context == context && tables().streams.find(handle))
      endStream(handle);
  tables().contexts.remove(context);
}

} // namespace

void requireDevice(int64_t device) {
  if (settings().deviceCount == 0)
    refuse(ACL_ERROR_RT_NO_DEVICE, {"there is no device (PIPEWRIGHT_DEVICES)"});
  if (device < 0 || device >= settings().deviceCount)
    refuse(ACL_ERROR_RT_INVALID_DEVICEID,
           {"there is no device ", device, "; they are 0 to ", settings().deviceCount - 1});
}

void openDevice(int32_t device) {
  const std::scoped_lock lock(tables().mutex);
  if (!tables().devices.contains(device))
    tables().devices[device] = {makeContext(device)};
  Opened &opened = tables().devices[device];
  ++opened.count;
  current = opened.context;
}

void closeDevice(int32_t device, bool isForced) {
  requireDevice(device);
  std::unique_lock lock(tables().mutex);
  const auto opened = tables().devices.find(device);
  if (opened == tables().devices.end() || (--opened->second.count > 0 && !isForced))
    return;
  aclrtContext context = opened->second.context;
  tables().devices.erase(opened);
  lock.unlock();
  endContext(context);
}

aclrtContext createContext(int32_t device) { return current = makeContext(device); }

void useContext(aclrtContext context) {
  tables().contexts.get(context);
  current = context;
}

void destroyContext(aclrtContext context) {
  const int32_t device = tables().contexts.get(context)->device;
  std::unique_lock lock(tables().mutex);
  const auto opened = tables().devices.find(device);
  aclrtContext byDefault = opened == tables().devices.end() ? nullptr : opened->second.context;
  lock.unlock();
  if (context == byDefault)
    refuse(ACL_ERROR_RT_PARAM_INVALID, {"a default context goes with aclrtResetDevice"});
  endContext(context);
  if (current == context)
    current = byDefault;
}

Context currentContext() {
  const std::shared_ptr<Context> context = tables().contexts.find(current);
  if (!context)
    refuse(ACL_ERROR_RT_CONTEXT_NULL, {"this thread has no context; call aclrtSetDevice in it first"});
  return *context;
}

aclrtContext currentContextHandle() {
  currentContext();
  return current;
}

aclrtStream createStream() {
  aclrtStream handle = tables().streams.add(std::make_shared<Stream>(currentContextHandle()));
  tellWatchers(handle, ACL_RT_STREAM_STATE_CREATE_POST);
  return handle;
}

void destroyStream(aclrtStream stream) {
  const std::shared_ptr<Context> context = tables().contexts.find(tables().streams.get(stream)->context);
  if (context && context->defaultStream == stream)
    refuse(ACL_ERROR_RT_PARAM_INVALID, {"a default stream goes with its context"});
  endStream(stream);
}

void watchStreams(const std::string &name, aclrtStreamStateCallback callback, void *argument) {
  const std::scoped_lock lock(tables().mutex);
  if (callback)
    tables().watchers[name] = {callback, argument};
  else
    tables().watchers.erase(name);
}

std::shared_ptr<Stream> streamOf(aclrtStream stream) {
  return tables().streams.get(stream ? stream : currentContext().defaultStream);
}

std::shared_ptr<Stream> ownStreamOf(aclrtStream handle) {
  std::shared_ptr<Stream> stream = streamOf(handle);
  if (stream->context != currentContextHandle())
    refuse(ACL_ERROR_RT_STREAM_CONTEXT, {"stream ", stream->id(), " belongs to another context than this thread's"});
  return stream;
}

std::vector<Mark> markStreams(std::optional<int32_t> device) {
  std::vector<Mark> marks;
  for (const auto &[handle, stream] : tables().streams.all()) {
    const std::shared_ptr<Context> context = tables().contexts.find(stream->context);
    if (!stream->isInherited() && (!device || (context && context->device == device)))
      marks.push_back(stream->mark());
  }
  return marks;
}

} // namespace pw::acl
