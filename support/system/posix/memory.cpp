#include "support/system/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace jescape {

std::uint64_t physical_memory() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

void prefer_huge_pages([[maybe_unused]] llvm::MutableArrayRef<char> region) {
#ifdef MADV_HUGEPAGE
  madvise(region.data(), region.size(), MADV_HUGEPAGE);
#endif
}

// LLVM asks with posix_madvise, which the GNU C library ignores.
void release_mapped_pages(llvm::ArrayRef<char> file) {
  madvise(const_cast<char*>(file.data()), file.size(), MADV_DONTNEED);
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace jescape
