// usage: host KERNEL BUFFER...
// Launches one kernel on the contents of the files, and writes each buffer afterwards to BUFFER.out.

#include <acl/acl.h>

#include <fstream>
#include <string>
#include <vector>

void launchKernel(int kernel, void *const *buffers);

int main(int argc, char **argv) {
  aclrtSetDevice(0);
  const std::vector<std::string> paths(argv + 2, argv + argc);
  std::vector<std::string> contents;
  std::vector<void *> buffers;
  for (const std::string &path : paths) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    std::string &bytes = contents.emplace_back(file.tellg(), '\0');
    file.seekg(0).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    aclrtMalloc(&buffers.emplace_back(), bytes.size(), ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(buffers.back(), bytes.size(), bytes.data(), bytes.size(), ACL_MEMCPY_HOST_TO_DEVICE);
  }
  launchKernel(std::stoi(argv[1]), buffers.data());
  const bool hasFailed = aclrtSynchronizeDevice() != ACL_SUCCESS;
  for (size_t index = 0; index < paths.size(); ++index) {
    std::string &bytes = contents[index];
    aclrtMemcpy(bytes.data(), bytes.size(), buffers[index], bytes.size(), ACL_MEMCPY_DEVICE_TO_HOST);
    std::ofstream(paths[index] + ".out", std::ios::binary) << bytes;
    aclrtFree(buffers[index]);
  }
  aclrtResetDevice(0);
  return hasFailed ? 1 : 0;
}
