// The two phases of an `aclnn` call.
//
// The function of the first phase hands each argument to a Request, which makes the cache key of them, and gives it a
// function that checks them and plans the launches. On a hit that function is not called.
#pragma once

#include "oplib/api/Objects.h"
#include "oplib/api/Serve.h"
#include "oplib/executor/Plan.h"

#include <llvm/ADT/SmallString.h>

namespace pw::oplib {

struct Executor;

// One of the caller's tensors, which may be null.
struct Bound {
  explicit operator bool() const { return tensor != nullptr; }
  Tensor operator*() const { return {tensor->view, {number}}; }

  const aclTensor *tensor = nullptr;
  int number = Address::kNull;
};

// How far an operator's kernel lets an output share memory with an input. Past that, it writes to the workspace first.
enum class Sharing : uint8_t { None, SameElements, Any };

class Request {
public:
  Request(StringRef apiName, Sharing sharing);

  // With a name, the tensor must not be null.
  Bound input(const aclTensor *tensor, const char *name = nullptr) { return bind(tensor, name, /*isOutput=*/false); }
  Bound output(const aclTensor *tensor, const char *name = nullptr) { return bind(tensor, name, /*isOutput=*/true); }

  template <typename... Values>
  void values(Values... each) {
    (key.append(bytesOf(ArrayRef(each))), ...);
  }
  template <typename Item>
  void items(ArrayRef<Item> all) {
    values(all.size());
    key.append(bytesOf(all));
  }
  void text(StringRef characters) { items(ArrayRef(characters.data(), characters.size())); }

  void finish(uint64_t *workspaceSize, aclOpExecutor **handle, llvm::function_ref<void(Planner &)> plan);

  template <typename Item>
  static StringRef bytesOf(ArrayRef<Item> all) {
    return {reinterpret_cast<const char *>(all.data()), all.size() * sizeof(Item)};
  }

private:
  Bound bind(const aclTensor *tensor, const char *name, bool isOutput);

  std::shared_ptr<Executor> executor;
  Sharing sharing;
  llvm::SmallString<512> key;
};

void runExecutor(void *workspace, uint64_t workspaceSize, aclOpExecutor *handle, aclrtStream stream);

#define PW_SECOND_PHASE(name)                                                                                          \
  aclnnStatus name(void *workspace, uint64_t workspaceSize, aclOpExecutor *executor, aclrtStream stream) {             \
    return PW_SERVE_ACLNN(::pw::oplib::runExecutor(workspace, workspaceSize, executor, stream));                       \
  }

} // namespace pw::oplib
