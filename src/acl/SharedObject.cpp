#include "acl/SharedObject.h"

#include "acl/Call.h"

#include <llvm/Support/raw_ostream.h>

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

namespace pw::acl {
namespace {

constexpr ElfW(Half) kAscendMachine = 0x1029;
constexpr const char *kAdvice = "; build the kernel's source with `pipewright cc -shared`";

template <typename Record>
Record recordAt(llvm::StringRef bytes, size_t offset) {
  Record record;
  if (offset > bytes.size() || bytes.size() - offset < sizeof record)
    refuse(ACL_ERROR_RT_PARAM_INVALID, {"the binary is cut short, at ", bytes.size(), " bytes"});
  std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

} // namespace

void requireSharedObject(llvm::StringRef bytes) {
  if (!bytes.starts_with(ELFMAG))
    refuse(ACL_ERROR_RT_PARAM_INVALID, {"the binary is not an ELF file", kAdvice});
  const auto header = recordAt<ElfW(Ehdr)>(bytes, 0);
  if (header.e_machine == kAscendMachine)
    refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
           {"this is a vendor device binary, which the virtual NPU cannot run", kAdvice});
  if (header.e_type != ET_DYN || header.e_ident[EI_CLASS] != ELFCLASS64)
    refuse(ACL_ERROR_RT_PARAM_INVALID, {"the binary is not a shared object for this host", kAdvice});
  for (size_t index = 0; index < header.e_phnum; ++index)
    if (const auto segment = recordAt<ElfW(Phdr)>(bytes, header.e_phoff + (index * sizeof(ElfW(Phdr))));
        segment.p_filesz > 0)
      recordAt<char>(bytes, segment.p_offset + segment.p_filesz - 1);
}

std::shared_ptr<void> loadSharedObject(llvm::StringRef bytes) {
  const int file = memfd_create("pipewright-binary", MFD_CLOEXEC);
  if (file < 0)
    refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, {"the host cannot hold another binary: ", std::strerror(errno)});
  llvm::raw_fd_ostream out(file, /*shouldClose=*/false, /*unbuffered=*/true);
  out << bytes;
  // A debugger would take /proc/self for its own.
  const std::string path = text({"/proc/", getpid(), "/fd/", file});
  void *library = out.has_error() ? nullptr : dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    const std::string cause = out.has_error() ? out.error().message() : dlerror();
    out.clear_error();
    close(file);
    refuse(ACL_ERROR_RT_PARAM_INVALID, {"the binary does not load: ", cause});
  }
  return {library, [file, path](void *loaded) {
            dlclose(loaded);
            // The loader knows objects by their paths, so one that it keeps must keep its number.
            if (!dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD))
              close(file);
          }};
}

} // namespace pw::acl
