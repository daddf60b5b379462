#include "cli/Files.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/SmallVectorMemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>

namespace pw {

namespace fs = llvm::sys::fs;

namespace {

// A stream that is left with an error aborts the process.
llvm::Error writeAll(llvm::raw_fd_ostream &out, const llvm::Twine &contents) {
  out << contents;
  out.flush();
  const std::error_code error = out.error();
  out.clear_error();
  return llvm::errorCodeToError(error);
}

bool isDevice(llvm::StringRef path) { return fs::exists(path) && !fs::is_regular_file(path); }

// The same for each name of a file, whether it exists yet or not.
std::string fullNameOf(llvm::StringRef path) {
  std::error_code error;
  const std::filesystem::path full =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path.str(), error), error);
  return error ? path.str() : full.string();
}

} // namespace

std::unique_ptr<llvm::MemoryBuffer> textBufferOf(llvm::SmallVector<char, 0> text, llvm::StringRef name) {
  constexpr llvm::StringRef kByteOrderMark = "\xEF\xBB\xBF";
  if (llvm::StringRef(text.data(), text.size()).starts_with(kByteOrderMark))
    text.erase(text.begin(), text.begin() + kByteOrderMark.size());
  return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(text), name);
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readText(llvm::StringRef path, size_t limit) {
  llvm::Expected<fs::file_t> file = path == "-" ? fs::getStdinHandle() : fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  const llvm::scope_exit close([&] { std::ignore = fs::closeFile(*file); });

  // MemoryBuffer's own readers have no limit, and a pipe or a device may never end.
  llvm::SmallVector<char, 0> text;
  for (size_t count = 1; count > 0 && text.size() <= limit;) {
    const size_t start = text.size();
    text.resize_for_overwrite(std::max(text.capacity(), start + fs::DefaultReadChunkSize));
    if (llvm::Error error = fs::readNativeFile(*file, llvm::MutableArrayRef(text).drop_front(start)).moveInto(count))
      return error;
    text.truncate(start + count);
  }
  return textBufferOf(std::move(text), path == "-" ? "<stdin>" : path);
}

llvm::Error writeWhole(llvm::StringRef path, llvm::StringRef contents, llvm::StringRef moreContents) {
  // Devices and pipes cannot be replaced, so they are written to.
  if (path == "-" || isDevice(path)) {
    std::error_code error;
    llvm::raw_fd_ostream out(path, error);
    return error ? llvm::errorCodeToError(error) : writeAll(out, contents + moreContents);
  }
  // Renaming must replace the file that a link names, not the link.
  llvm::SmallString<256> target;
  if (fs::real_path(path, target))
    target = path;
  llvm::Expected<fs::TempFile> draft = fs::TempFile::create(target + ".%%%%%%.tmp");
  if (!draft)
    return draft.takeError();
  llvm::raw_fd_ostream out(draft->FD, /*shouldClose=*/false);
  if (llvm::Error error = writeAll(out, contents + moreContents))
    return llvm::joinErrors(std::move(error), draft->discard());
  return draft->keep(target);
}

bool refuseToReplace(llvm::StringRef input, llvm::StringRef output) {
  return fs::is_regular_file(output) && fs::equivalent(input, output) &&
         reportFileError(output, llvm::createStringError("the output would replace the input"));
}

bool refuseToShare(llvm::ArrayRef<llvm::StringRef> outputs) {
  llvm::StringSet<> seen;
  return llvm::any_of(outputs, [&](llvm::StringRef output) {
    return !output.empty() && !isDevice(output) && !seen.insert(output == "-" ? "-" : fullNameOf(output)).second &&
           reportFileError(output, llvm::createStringError("two outputs would go to this file"));
  });
}

bool reportFileError(llvm::StringRef path, llvm::Error error) {
  if (!error)
    return false;
  llvm::errs() << path << ": error: " << llvm::toString(std::move(error)) << '\n';
  return true;
}

} // namespace pw
