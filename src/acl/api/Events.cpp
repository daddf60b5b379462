#include "acl/Board.h"
#include "acl/Contexts.h"
#include "acl/Handles.h"
#include "acl/Lasting.h"
#include "target/Costs.h"

using namespace pw;
using namespace pw::acl;

namespace {

class Event {
public:
  static constexpr const char *kNoun = "the event";

  void set(std::optional<Mark> mark) {
    const std::scoped_lock lock(mutex);
    last = std::move(mark);
  }

  std::optional<Mark> get() const {
    const std::scoped_lock lock(mutex);
    return last;
  }

private:
  mutable std::mutex mutex;
  std::optional<Mark> last;
};

Handles<Event> &events() { return lasting<Handles<Event>>(); }

void createInto(aclrtEvent *event) {
  required(event, "event");
  currentContext();
  *event = events().add(std::make_shared<Event>());
}

void makeWait(aclrtStream handle, aclrtEvent event) {
  const std::shared_ptr<Stream> stream = ownStreamOf(handle);
  if (const std::optional<Mark> mark = events().get(event)->get())
    stream->waitFor(*mark);
}

void synchronize(aclrtEvent event, int32_t timeout) {
  if (const std::optional<Mark> mark = events().get(event)->get())
    mark->synchronize(timeout, ACL_ERROR_RT_EVENT_SYNC_TIMEOUT);
}

aclrtEventRecordedStatus statusOf(aclrtEvent event) {
  const std::optional<Mark> mark = events().get(event)->get();
  return !mark || mark->isReached() ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
}

double millisecondsAt(aclrtEvent event) {
  const std::optional<Mark> mark = events().get(event)->get();
  if (!mark)
    refuse(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, {"the event has not been recorded"});
  if (!mark->isReached())
    refuse(ACL_ERROR_RT_EVENT_NOT_COMPLETE, {"the event has not been reached; synchronize it first"});
  return mark->arrival->wait().time / chipOf(board().arch.value_or(Arch::A3)).gigahertz / 1e6;
}

} // namespace

aclError aclrtCreateEvent(aclrtEvent *event) { return PW_SERVE(createInto(event)); }
aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flag) { return PW_SERVE(createInto(event)); }
aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flag) { return PW_SERVE(createInto(event)); }
aclError aclrtDestroyEvent(aclrtEvent event) { return PW_SERVE(events().take(event)); }
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return PW_SERVE(events().get(event)->set(ownStreamOf(stream)->mark()));
}
aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return PW_SERVE(ownStreamOf(stream); events().get(event)->set(std::nullopt));
}
aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) { return PW_SERVE(makeWait(stream, event)); }
aclError aclrtSynchronizeEvent(aclrtEvent event) { return PW_SERVE(synchronize(event, -1)); }
aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout) {
  return PW_SERVE(synchronize(event, timeout));
}
aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus *status) {
  return PW_SERVE(*required(status, "status") = statusOf(event));
}
aclError aclrtEventElapsedTime(float *milliseconds, aclrtEvent start, aclrtEvent end) {
  return PW_SERVE(*required(milliseconds, "milliseconds") =
                      static_cast<float>(millisecondsAt(end) - millisecondsAt(start)));
}
