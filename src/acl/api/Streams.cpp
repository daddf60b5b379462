#include "acl/Contexts.h"
#include "runtime/rt.h"

using namespace pw::acl;

static void createInto(aclrtStream *stream) {
  required(stream, "stream");
  *stream = createStream();
}

aclError aclrtCreateStream(aclrtStream *stream) { return PW_SERVE(createInto(stream)); }
aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t priority, uint32_t flag) {
  return PW_SERVE(createInto(stream));
}
aclError aclrtDestroyStream(aclrtStream stream) { return PW_SERVE(destroyStream(stream)); }
aclError aclrtDestroyStreamForce(aclrtStream stream) { return PW_SERVE(destroyStream(stream)); }
aclError aclrtSynchronizeStream(aclrtStream stream) { return PW_SERVE(streamOf(stream)->mark().synchronize()); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return PW_SERVE(streamOf(stream)->mark().synchronize(timeout, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT));
}
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus *status) {
  return PW_SERVE(*required(status, "status") =
                      streamOf(stream)->mark().isReached() ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY);
}
aclError aclrtStreamGetId(aclrtStream stream, int32_t *streamId) {
  return PW_SERVE(*required(streamId, "streamId") = streamOf(stream)->id());
}
aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc function, void *args) {
  return PW_SERVE(required(function, "function"); ownStreamOf(stream)->enqueue([=](const Moment &moment, Progress &) {
    // The function may tell the host that the work before it has ended.
    markAwaited(moment.frontier);
    function(args);
  }));
}
aclError aclrtRegStreamStateCallback(const char *name, aclrtStreamStateCallback callback, void *args) {
  return PW_SERVE(watchStreams(required(name, "name"), callback, args));
}

rtError_t rtStreamCreate(rtStream_t *stream, int32_t priority) { return PW_SERVE(createInto(stream)); }
rtError_t rtStreamDestroy(rtStream_t stream) { return PW_SERVE(destroyStream(stream)); }
rtError_t rtStreamSynchronize(rtStream_t stream) { return PW_SERVE(streamOf(stream)->mark().synchronize()); }
