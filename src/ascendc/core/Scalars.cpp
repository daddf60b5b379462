// The scalar unit's loads and stores, and its cache.

#include "ascendc/core/Checks.h"
#include "ascendc/core/Operation.h"
#include "ascendc/library/core.h"
#include "isa/numbers/Rows.h"

namespace pw::ascendc {
namespace {

// The vendor's compiler ends each kernel by writing the cache back.
struct FinalWriteBack {
  ~FinalWriteBack() {
    core->flushScalarCache();
    core->awaitWriteBacks();
  }

  device::Core *core = nullptr;
};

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
  giveWayIfPolling(api, static_cast<const std::byte *>(element.start), element.length);
  return loadElement(Operation(api, Pipe::S).access(AccessKind::Read, "the tensor", element), tensor.type, index);
}

void store(const Call &call, const Global &tensor, uint64_t index, uint64_t bits) {
  const Api api(call);
  api.state<FinalWriteBack>().core = &api.core;
  Operation store(api, Pipe::S);
  storeElement(store.access(AccessKind::Write, "the tensor", regionOfElement(tensor, index)), tensor.type, index, bits);
}

// Words that bypass the cache are how cores signal, so a load follows all that the word's last writer had done.
uint64_t loadPastCache(const Call &call, const Global &word) {
  const Api api(call);
  giveWayIfPolling(api, startOf(word), bytesOf(word.type));
  api.core.test(regionOfElement(word, 0), [] { return true; });
  return loadElement(startOf(word), word.type, 0);
}

void storePastCache(const Call &call, const Global &word, uint64_t bits) {
  storeElement(Api(call).core.notify(Pipe::S, regionOfElement(word, 0)), word.type, 0, bits);
}

void flushCache(const Call &call, const volatile void *address) {
  Api(call).core.flushScalarCache(const_cast<const void *>(address));
}

void awaitScalarAccesses(const Call &call) { Api(call).core.awaitWriteBacks(); }

} // namespace pw::ascendc
