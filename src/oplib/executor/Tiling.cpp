#include "oplib/executor/Tiling.h"

#include "acl/Lasting.h"

#include <mutex>

namespace fe {
// There is one chip, so the handle that tiling functions pass on holds nothing.
class PlatFormInfos {};
} // namespace fe

namespace pw::oplib {
namespace {

fe::PlatFormInfos platform;

// One tiling function runs at a time, so that they share the room for their bytes and need not be safe from threads.
struct Room {
  std::mutex mutex;
  std::vector<char> bytes = std::vector<char>(kMostTilingBytes);
};

gert::Shape shapeOf(ArrayRef<int64_t> sides) {
  gert::Shape shape;
  for (const int64_t side : sides)
    shape.AppendDim(side);
  return shape;
}

gert::Tensor tensorOf(const Tensor &tensor) {
  return {{tensor.type, tensor.format},
          {shapeOf(tensor.shape), shapeOf(tensor.layoutShape())},
          static_cast<size_t>(tensor.bytesOf(elementCountOf(tensor.layoutShape()).value_or(0))),
          tensor.hostBytes ? tensor.hostBytes->data() : nullptr};
}

class Context : public gert::TilingContext {
public:
  Context(const Call &call, const void *compileInfo) : call(call), compileInfo(compileInfo), lock(room.mutex) {
    for (const Operand &input : call.inputs) {
      std::vector<const gert::Tensor *> &members = inputsByDefinition.emplace_back();
      for (const std::optional<Tensor> &member : input.members)
        members.push_back(member ? &inputs.emplace_back(tensorOf(*member)) : nullptr);
    }
    for (const Operand &output : call.outputs)
      for (const std::optional<Tensor> &member : output.members)
        if (member)
          outputs.push_back(tensorOf(*member));
    for (const Attribute &attribute : call.attributes)
      values.push_back(std::visit([&](const auto &value) { return addressOf(value); }, attribute));
    attributes = {values.data(), values.size()};
  }
  ~Context() { std::fill_n(room.bytes.begin(), std::min(data.GetDataSize(), kMostTilingBytes), 0); }

  // Gives the operator's failure its name, whether it is a status or an exception.
  void run(const char *what, llvm::function_ref<ge::graphStatus()> function) {
    try {
      if (function() == ge::GRAPH_SUCCESS)
        return;
    } catch (const std::exception &error) {
      reason = error.what();
    }
    fail(what, reason.empty() ? "has failed" : "has failed: " + reason);
  }

  [[noreturn]] void fail(const char *what, const llvm::Twine &predicate) const {
    throw Failure(ACLNN_ERR_INNER_TILING_ERROR,
                  "the " + llvm::Twine(what) + " of " + call.operatorName + " " + predicate);
  }

  const Call &call;
  const void *compileInfo;
  Room &room = acl::lasting<Room>();
  std::deque<gert::Tensor> inputs, outputs;
  std::vector<std::vector<const gert::Tensor *>> inputsByDefinition;
  gert::RuntimeAttrs attributes{nullptr, 0};

  Tiling answer;
  gert::TilingData data{room.bytes.data(), kMostTilingBytes};
  std::array<size_t, kMostWorkspaces> workspaceSizes{};
  size_t workspaceCount = 0;
  std::string reason;

private:
  template <typename Value>
  const void *addressOf(const Value &value) {
    return &value;
  }
  const void *addressOf(const std::string &text) { return text.c_str(); }
  template <typename Item>
  const void *addressOf(const std::vector<Item> &items) {
    return &lists.emplace_back(items.data(), items.size());
  }

  std::scoped_lock<std::mutex> lock;
  std::vector<const void *> values;
  std::deque<gert::ContinuousVector> lists;
};

Context &stateOf(gert::TilingContext *context) { return *static_cast<Context *>(context); }
const Context &stateOf(const gert::TilingContext *context) { return *static_cast<const Context *>(context); }

const gert::Tensor *tensorAt(const std::deque<gert::Tensor> &tensors, size_t index) {
  return index < tensors.size() ? &tensors[index] : nullptr;
}

template <typename Value>
ge::graphStatus set(Value &answer, Value value) {
  answer = value;
  return ge::GRAPH_SUCCESS;
}

} // namespace

Tiling runTiling(const OperatorRecord &record, const Call &call, const void *compileInfo) {
  constexpr const char *kWhat = "tiling function";
  Context context(call, compileInfo);
  context.run(kWhat, [&] { return record.tile(&context); });
  if (context.data.GetDataSize() > kMostTilingBytes)
    context.fail(kWhat,
                 llvm::formatv("gives {0} bytes; the most is {1}", context.data.GetDataSize(), kMostTilingBytes));
  Tiling tiling = context.answer;
  tiling.bytes.assign(context.room.bytes.data(), context.data.GetDataSize());
  tiling.workspaceSizes = ArrayRef(context.workspaceSizes).take_front(context.workspaceCount);
  return tiling;
}

std::shared_ptr<void> parseCompileInfo(const OperatorRecord &record, StringRef operatorName, const KernelInfo &kernel) {
  if (!record.parse)
    return nullptr;
  const std::shared_ptr<void> info(record.createCompileInfo(), record.destroyCompileInfo);
  const Call call{operatorName.str()};
  gert::TilingParseContext parsing(call.operatorName.c_str(), kernel.compileInfo.c_str(), info.get(), &platform);
  try {
    Context(call, nullptr).run("tiling-parse function", [&] { return record.parse(&parsing); });
  } catch (const Failure &failure) {
    throw Failure(failure.status, kernel.path.string() + ": compileInfo is refused: " + failure.what());
  }
  return info;
}

std::optional<std::string> simplifiedKeyRestOf(const OperatorRecord &record, const Call &call) {
  if (!record.writeKey)
    return std::nullopt;
  std::array<char, 256> key{};
  Context context(call, nullptr);
  context.run("key function", [&] { return record.writeKey(&context, key.data()); });
  return StringRef(key.data(), key.size()).split('\0').first.rtrim('/').str();
}

} // namespace pw::oplib

namespace gert {

using pw::oplib::set;
using pw::oplib::stateOf;
using pw::oplib::tensorAt;

const char *TilingContext::GetNodeType() const { return stateOf(this).call.operatorName.c_str(); }
size_t TilingContext::GetComputeNodeInputNum() const { return stateOf(this).inputs.size(); }
size_t TilingContext::GetComputeNodeOutputNum() const { return stateOf(this).outputs.size(); }
const Tensor *TilingContext::GetInputTensor(size_t index) const { return tensorAt(stateOf(this).inputs, index); }
const Tensor *TilingContext::outputTensor(size_t index) const { return tensorAt(stateOf(this).outputs, index); }

const Tensor *TilingContext::GetDynamicInputTensor(size_t irIndex, size_t member) const {
  const auto &inputs = stateOf(this).inputsByDefinition;
  return irIndex < inputs.size() && member < inputs[irIndex].size() ? inputs[irIndex][member] : nullptr;
}

const RuntimeAttrs *TilingContext::GetAttrs() const { return &stateOf(this).attributes; }
fe::PlatFormInfos *TilingContext::GetPlatformInfo() const { return &pw::oplib::platform; }
int32_t TilingContext::GetDeterministic() const { return stateOf(this).call.isDeterministic ? 1 : 0; }
const void *TilingContext::GetCompileInfo() const { return stateOf(this).compileInfo; }

ge::graphStatus TilingContext::SetTilingKey(uint64_t key) { return set(stateOf(this).answer.key, key); }
uint64_t TilingContext::GetTilingKey() const { return stateOf(this).answer.key; }
ge::graphStatus TilingContext::SetBlockDim(uint32_t blocks) { return set(stateOf(this).answer.blocks, blocks); }
uint32_t TilingContext::GetBlockDim() const { return stateOf(this).answer.blocks; }
ge::graphStatus TilingContext::SetNeedAtomic(bool needsCleaning) {
  return set(stateOf(this).answer.needsAtomicClean, needsCleaning);
}
bool TilingContext::NeedAtomic() const { return stateOf(this).answer.needsAtomicClean; }
ge::graphStatus TilingContext::SetScheduleMode(uint32_t mode) { return set(stateOf(this).answer.scheduleMode, mode); }
uint32_t TilingContext::GetScheduleMode() const { return stateOf(this).answer.scheduleMode; }
ge::graphStatus TilingContext::SetDynUBufSize(uint32_t bytes) {
  return set(stateOf(this).answer.dynamicUbBytes, bytes);
}
uint32_t TilingContext::GetDynUBufSize() const { return stateOf(this).answer.dynamicUbBytes; }

size_t *TilingContext::GetWorkspaceSizes(size_t count) {
  if (count > pw::oplib::kMostWorkspaces)
    return nullptr;
  stateOf(this).workspaceCount = count;
  return stateOf(this).workspaceSizes.data();
}

size_t TilingContext::GetWorkspaceNum() const { return stateOf(this).workspaceCount; }
TilingData *TilingContext::GetRawTilingData() { return &stateOf(this).data; }

ge::graphStatus TilingContext::Refuse(const char *reason) {
  stateOf(this).reason = llvm::StringRef(reason);
  return ge::GRAPH_FAILED;
}

} // namespace gert
