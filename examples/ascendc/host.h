// The host's side of the examples: sizes from the command line, and device memory from and to files of raw elements.
#pragma once

#include "acl/acl.h"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

inline void require(bool holds, const std::string &complaint) {
  if (holds)
    return;
  std::fprintf(stderr, "error: %s\n", complaint.c_str());
  std::exit(1);
}

inline uint32_t sizeFrom(const char *digits, uint32_t most) {
  char *end = nullptr;
  const unsigned long size = std::strtoul(digits, &end, 10);
  require(*end == '\0' && size >= 1 && size <= most,
          std::string(digits) + " is not a size from 1 to " + std::to_string(most));
  return size;
}

// It must outlive the buffers.
struct Device {
  Device() {
    require(aclInit(nullptr) == ACL_SUCCESS && aclrtSetDevice(0) == ACL_SUCCESS &&
                aclrtCreateStream(&stream) == ACL_SUCCESS,
            "cannot open the device");
  }
  Device(const Device &) = delete;
  ~Device() {
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    aclFinalize();
  }
  void finish() const { require(aclrtSynchronizeStream(stream) == ACL_SUCCESS, "the kernel has failed"); }

  aclrtStream stream = nullptr;
};

template <typename T>
class Buffer {
public:
  explicit Buffer(size_t count) : bytes(count * sizeof(T)) {
    require(aclrtMalloc(&start, bytes, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS, "the device is out of memory");
  }
  Buffer(size_t count, const std::string &path) : Buffer(count) {
    std::vector<char> content(bytes);
    std::ifstream file(path, std::ios::binary);
    require(file.read(content.data(), bytes) && file.peek() == EOF,
            path + " is not a file of " + std::to_string(bytes) + " bytes");
    aclrtMemcpy(start, bytes, content.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  }
  Buffer(const Buffer &) = delete;
  ~Buffer() { aclrtFree(start); }

  T *data() const { return static_cast<T *>(start); }
  void save(const std::string &path) const {
    std::vector<char> content(bytes);
    aclrtMemcpy(content.data(), bytes, start, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
    require(std::ofstream(path, std::ios::binary).write(content.data(), bytes).flush().good(), "cannot write " + path);
  }

private:
  size_t bytes;
  void *start = nullptr;
};
