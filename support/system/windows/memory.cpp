#include "support/system/memory.h"

#include "support/system/windows/api.h"

namespace jescape {

std::uint64_t physical_memory() {
  MEMORYSTATUSEX status = {};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

/// They take a privilege here.
void prefer_huge_pages(llvm::MutableArrayRef<char> /*region*/) {}

/// Windows trims a working set by itself.
void release_mapped_pages(llvm::ArrayRef<char> /*file*/) {}

void release_free_memory() {}

}  // namespace jescape
