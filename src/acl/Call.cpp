#include "acl/Call.h"

#include "acl/Findings.h"

#include <llvm/Support/SaveAndRestore.h>

#include <utility>

namespace pw::acl {
namespace {

thread_local Call current;
thread_local aclError lastCode = ACL_SUCCESS;

// Plain characters, since a thread's strings are gone when static destructors run.
using Message = std::array<char, 2048>;
thread_local Message lastMessage;
thread_local Message fetchedMessage;

aclError remember(const Refusal &refusal) {
  std::snprintf(lastMessage.data(), lastMessage.size(), "%s: %s", current.name, refusal.message.c_str());
  return lastCode = refusal.code;
}

} // namespace

aclError serve(llvm::function_ref<void()> body, Call call) {
  const llvm::SaveAndRestore entered(current, call);
  try {
    body();
    return ACL_SUCCESS;
  } catch (const Refusal &refusal) {
    return remember(refusal);
  } catch (const std::bad_alloc &) {
    return remember({ACL_ERROR_RT_MEMORY_ALLOCATION, "the host has not enough memory"});
  } catch (const std::length_error &) {
    return remember({ACL_ERROR_RT_PARAM_INVALID, "a size is too large"});
  } catch (const std::system_error &error) {
    return remember({ACL_ERROR_RT_NO_STREAM_RESOURCE, text({"the host cannot start a thread: ", error.what()})});
  }
}

const Call &currentCall() { return current; }

void refuse(aclError code, std::initializer_list<device::Piece> message) { throw Refusal{code, text(message)}; }

void refuseAndReport(FindingKind kind, aclError code, std::initializer_list<device::Piece> message) {
  report({kind, Severity::Error, text({current.name, ": ", text(message)}), {locate(current)}});
  refuse(code, message);
}

} // namespace pw::acl

using namespace pw::acl;

const char *aclGetRecentErrMsg() {
  fetchedMessage = std::exchange(lastMessage, {});
  return fetchedMessage.data();
}

aclError aclrtGetLastError(aclrtLastErrLevel level) { return std::exchange(lastCode, ACL_SUCCESS); }
aclError aclrtPeekAtLastError(aclrtLastErrLevel level) { return lastCode; }
