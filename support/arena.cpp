#include "support/arena.h"

#include <llvm/Support/Compiler.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/MathExtras.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>

namespace jescape {
namespace {

constexpr std::size_t block_size = 32 << 10;
constexpr std::size_t first_region_size = 256 << 10;
constexpr std::size_t region_size = 16 << 20;
/// Under AddressSanitizer, a poisoned gap follows each allocation.
constexpr std::size_t red_zone = LLVM_ADDRESS_SANITIZER_BUILD ? 16 : 0;

struct Cursor {
  std::uint64_t arena = 0;
  char* next = nullptr;
  char* end = nullptr;
};

/// Arenas that share a slot only lose the rest of a block when they take turns.
thread_local std::array<Cursor, 32> cursors;
std::atomic<std::uint64_t> arenas_made{0};

}  // namespace

Arena::Arena() : identity_(++arenas_made) {}

Arena::~Arena() {
  for (const auto region : regions_) {
    __asan_unpoison_memory_region(region.data(), region.size());
    munmap(region.data(), region.size());
  }
}

void* Arena::allocate(std::size_t size) {
  const std::size_t padded = llvm::alignTo(size + red_zone, 8);
  Cursor& cursor = cursors[identity_ % cursors.size()];
  char* start = cursor.next;
  if (cursor.arena == identity_ && padded <= static_cast<std::size_t>(cursor.end - start)) {
    cursor.next += padded;
  } else if (padded > block_size / 4) {
    start = take_block(padded);
  } else {
    start = take_block(block_size);
    cursor = {identity_, start + padded, start + block_size};
  }
  __asan_unpoison_memory_region(start, size);
  return start;
}

char* Arena::take_block(std::size_t size) {
  const std::lock_guard lock(mutex_);
  if (size > unused_.size()) {
    const bool first = regions_.empty();
    const std::size_t length = std::max(size, first ? first_region_size : region_size);
    void* region = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (region == MAP_FAILED) llvm::report_bad_alloc_error("out of memory");
    // Page faults are a large part of a cold run. Small inputs stay within the first region.
    if (!first) madvise(region, length, MADV_HUGEPAGE);
    __asan_poison_memory_region(region, length);
    unused_ = regions_.emplace_back(static_cast<char*>(region), length);
  }
  char* block = unused_.data();
  unused_ = unused_.drop_front(size);
  return block;
}

}  // namespace jescape
