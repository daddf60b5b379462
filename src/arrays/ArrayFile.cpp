#include "arrays/ArrayFile.h"

#include "arrays/Dtype.h"
#include "arrays/NpyHeader.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstring>

namespace pw {
namespace {

using llvm::StringRef;

template <typename... Parts>
llvm::Error fail(const char *format, const Parts &...parts) {
  return llvm::createStringError(llvm::formatv(format, parts...).str());
}

std::span<const std::byte> asBytes(StringRef data) { return std::as_bytes(std::span(data)); }

// In the file the first index varies fastest.
std::vector<std::byte> fromFortranOrder(StringRef data, llvm::ArrayRef<int64_t> shape, size_t elementBytes) {
  std::vector<std::byte> bytes(data.size());
  if (bytes.empty())
    return bytes;
  std::vector<size_t> strides;
  size_t stride = elementBytes;
  for (const int64_t size : shape)
    strides.push_back(std::exchange(stride, stride * size));
  std::vector<int64_t> index(shape.size());
  for (size_t to = 0, from = 0; to < bytes.size(); to += elementBytes) {
    std::memcpy(&bytes[to], data.data() + from, elementBytes);
    for (size_t axis = shape.size(); axis-- > 0;) {
      from += strides[axis];
      if (++index[axis] < shape[axis])
        break;
      from -= strides[axis] * std::exchange(index[axis], 0);
    }
  }
  return bytes;
}

llvm::Expected<Array> decodeNpy(StringRef file, Element element) {
  llvm::Expected<NpyHeader> header = NpyHeader::consume(file);
  if (!header)
    return header.takeError();
  llvm::Expected<Dtype> dtype = Dtype::holding(element, header->descr);
  if (!dtype)
    return dtype.takeError();
  uint64_t wanted = dtype->bytes;
  for (const int64_t size : header->shape)
    wanted = llvm::SaturatingMultiply<uint64_t>(wanted, size);
  if (file.size() != wanted)
    return fail("the file is {0}: expected {1} bytes of {2} for the shape {3}, but found {4}",
                file.size() < wanted ? "truncated" : "too long", wanted, dtype->name(), header->shapeText(),
                file.size());

  if (!header->isFortranOrder && !dtype->isBigEndian)
    return Array{element, header->shape, asBytes(file)};
  const auto copy = std::make_shared<std::vector<std::byte>>(
      header->isFortranOrder ? fromFortranOrder(file, header->shape, dtype->bytes)
                             : std::vector(asBytes(file).begin(), asBytes(file).end()));
  if (dtype->isBigEndian)
    for (auto first = copy->begin(); first != copy->end(); first += dtype->bytes)
      std::reverse(first, first + dtype->bytes);
  return Array{element, header->shape, *copy, copy};
}

llvm::Expected<Array> decodeRaw(StringRef file, Element element) {
  if (file.starts_with(kNpyMagic))
    return fail("expected raw elements, but found a .npy header; name the file .npy");
  const int64_t size = static_cast<int64_t>(file.size());
  if (size % bytesOf(element) != 0)
    return fail("expected whole elements of {0}, {1} bytes each, but found {2} bytes", nameOf(element),
                bytesOf(element), size);
  return Array{element, {size / bytesOf(element)}, asBytes(file)};
}

bool isNpyName(StringRef path) { return path.ends_with_insensitive(".npy"); }

} // namespace

bool isArrayFileName(StringRef path) { return isNpyName(path) || path.ends_with_insensitive(".bin"); }

llvm::Expected<Array> readArray(StringRef path, Element element) {
  if (!isArrayFileName(path))
    return fail("expected a file named .npy or .bin");
  // A device or a pipe may never end.
  if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_regular_file(path))
    return fail("expected a regular file");
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    return llvm::errorCodeToError(file.getError());
  llvm::Expected<Array> array = (isNpyName(path) ? decodeNpy : decodeRaw)((*file)->getBuffer(), element);
  if (array && !array->storage) {
    array->path = path;
    array->fileOffset = array->bytes.data() - asBytes((*file)->getBuffer()).data();
    array->storage = std::move(*file);
  }
  return array;
}

std::string npyHeader(Element element, std::span<const int64_t> shape) {
  return NpyHeader{.descr = Dtype::of(element).descr(), .shape = {shape.begin(), shape.end()}}.encode();
}

} // namespace pw
