// The scalar unit's loads and stores, and its cache.

#include "ascendc/core/Checks.h"
#include "ascendc/core/Operation.h"
#include "ascendc/library/core.h"
#include "isa/numbers/Rows.h"

#include <set>
#include <utility>

namespace pw::ascendc {
namespace {

uintptr_t lineOf(const void *address) { return reinterpret_cast<uintptr_t>(address) / kScalarCacheLineBytes; }

// The words that lie in the scalar cache of some core.
struct UnpublishedStores : std::set<const std::byte *> {};

// Cores also signal through the cache: one stores a word and writes its line back, and the other drops the line and
// loads the word, over and over.
struct CachedSignals {
  // The vendor's compiler ends each kernel by writing the cache back.
  ~CachedSignals() {
    if (!core)
      return;
    core->flushScalarCache();
    core->awaitWriteBacks();
    for (const auto &[line, words] : stored)
      for (const std::byte *word : words)
        unpublished->erase(word);
  }

  device::Core *core = nullptr;
  UnpublishedStores *unpublished = nullptr;
  std::map<uintptr_t, std::set<const std::byte *>> stored;
  // The line that was dropped since the last load.
  std::optional<uintptr_t> dropped;
};

// It follows all that the word's last writer had done, and races with nothing.
void loadSignal(const Api &api, const device::GlobalRegion &word) {
  api.core.test(word, [] { return true; });
}

StridedBytes bytesOfElement(Type type, uint64_t index) {
  return {bytesOf(type, static_cast<int64_t>(index)), std::max<int64_t>(bytesOf(type), 1)};
}

int shiftOfNibble(uint64_t index) { return index % 2 == 0 ? 0 : 4; }

uint64_t loadElement(const std::byte *start, Type type, uint64_t index) {
  if (type.bits == 4)
    return (isa::loadBits(start, 1) >> shiftOfNibble(index)) & 0xf;
  return isa::loadBits(start, bytesOf(type));
}

void storeElement(std::byte *start, Type type, uint64_t index, uint64_t bits) {
  if (type.bits != 4)
    return isa::storeBits(bits, bytesOf(type), start);
  const int shift = shiftOfNibble(index);
  isa::storeBits((isa::loadBits(start, 1) & (0xf0U >> shift)) | (bits << shift), 1, start);
}

device::GlobalRegion regionOfElement(const Global &tensor, uint64_t index) {
  const StridedBytes bytes = bytesOfElement(tensor.type, index);
  return {startOf(tensor) + bytes.offset, bytes.length};
}

} // namespace

uint64_t load(const Call &call, const Local &tensor, uint32_t index) {
  const Api api(call);
  checkInUb(api, {"the tensor", tensor});
  if (api.isOn(CoreKind::Cube))
    return 0;
  Operation load(api, Pipe::S);
  const StridedBytes bytes = bytesOfElement(tensor.type, index);
  const std::byte *start = load.access(AccessKind::Read, "the tensor", tensor, bytes);
  load.scope.requireDefined("the tensor", start, bytes.length);
  return loadElement(start, tensor.type, index);
}

void store(const Call &call, const Local &tensor, uint32_t index, uint64_t bits) {
  const Api api(call);
  checkInUb(api, {"the tensor", tensor});
  if (api.isOn(CoreKind::Cube))
    return;
  Operation store(api, Pipe::S);
  storeElement(store.access(AccessKind::Write, "the tensor", tensor, bytesOfElement(tensor.type, index)), tensor.type,
               index, bits);
}

uint64_t load(const Call &call, const Global &tensor, uint64_t index) {
  const Api api(call);
  const device::GlobalRegion element = regionOfElement(tensor, index);
  const auto *start = static_cast<const std::byte *>(element.start);
  giveWayIfPolling(api, start, element.length);
  if (std::exchange(api.state<CachedSignals>().dropped, {}) == lineOf(start) &&
      !api.current.launch.states.get<UnpublishedStores>().contains(start))
    loadSignal(api, element);
  else
    Operation(api, Pipe::S).access(AccessKind::Read, "the tensor", element);
  return loadElement(start, tensor.type, index);
}

void store(const Call &call, const Global &tensor, uint64_t index, uint64_t bits) {
  const Api api(call);
  std::byte *start = Operation(api, Pipe::S).access(AccessKind::Write, "the tensor", regionOfElement(tensor, index));
  storeElement(start, tensor.type, index, bits);
  CachedSignals &signals = api.state<CachedSignals>();
  signals.core = &api.core;
  signals.unpublished = &api.current.launch.states.get<UnpublishedStores>();
  signals.unpublished->insert(start);
  signals.stored[lineOf(start)].insert(start);
}

uint64_t loadPastCache(const Call &call, const Global &word) {
  const Api api(call);
  giveWayIfPolling(api, startOf(word), bytesOf(word.type));
  loadSignal(api, regionOfElement(word, 0));
  return loadElement(startOf(word), word.type, 0);
}

void storePastCache(const Call &call, const Global &word, uint64_t bits) {
  storeElement(Api(call).core.notify(Pipe::S, regionOfElement(word, 0)), word.type, 0, bits);
}

void flushCache(const Call &call, const volatile void *address) {
  const Api api(call);
  const auto *start = const_cast<const void *>(address);
  api.core.flushScalarCache(start);
  CachedSignals &signals = api.state<CachedSignals>();
  signals.dropped = start ? std::optional(lineOf(start)) : std::nullopt;
  const auto [first, end] =
      start ? signals.stored.equal_range(lineOf(start)) : std::pair(signals.stored.begin(), signals.stored.end());
  for (auto line = first; line != end; ++line)
    for (const std::byte *word : line->second) {
      signals.unpublished->erase(word);
      api.core.publish(word);
    }
  signals.stored.erase(first, end);
}

void awaitScalarAccesses(const Call &call) { Api(call).core.awaitWriteBacks(); }

} // namespace pw::ascendc
