#include "support/arena.h"

#include <llvm/Support/Compiler.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Memory.h>

#include <algorithm>
#include <array>

#include "support/system/memory.h"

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

/// Two arenas that shared a cursor would lose the rest of a block each time they took turns.
constexpr std::size_t cursor_count = 256;
thread_local std::array<Cursor, cursor_count> cursors;

/// An identity is never used again. Its remainder names the cursor that the fewest living arenas have.
class Identities {
 public:
  std::uint64_t take() {
    const std::lock_guard lock(mutex_);
    const auto least_used = std::ranges::min_element(users_);
    ++*least_used;
    return ++taken_ * cursor_count + (least_used - users_.begin());
  }
  void give_back(std::uint64_t identity) {
    const std::lock_guard lock(mutex_);
    --users_[identity % cursor_count];
  }

 private:
  std::mutex mutex_;
  std::array<std::uint32_t, cursor_count> users_ = {};
  std::uint64_t taken_ = 0;
};
Identities identities;

llvm::MutableArrayRef<char> map_pages(std::size_t length) {
  using llvm::sys::Memory;
  std::error_code error;
  const llvm::sys::MemoryBlock pages =
      Memory::allocateMappedMemory(length, nullptr, Memory::MF_READ | Memory::MF_WRITE, error);
  if (error) llvm::report_bad_alloc_error("out of memory");
  return {static_cast<char*>(pages.base()), length};
}

}  // namespace

Arena::Arena() : identity_(identities.take()) {}

Arena::~Arena() {
  identities.give_back(identity_);
  for (const auto region : regions_) {
    __asan_unpoison_memory_region(region.data(), region.size());
    llvm::sys::MemoryBlock pages(region.data(), region.size());
    std::ignore = llvm::sys::Memory::releaseMappedMemory(pages);
  }
}

void* Arena::allocate(std::size_t size) {
  const std::size_t padded = llvm::alignTo(size + red_zone, 8);
  Cursor& cursor = cursors[identity_ % cursor_count];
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
    unused_ = regions_.emplace_back(map_pages(length));
    // Page faults are a large part of a cold run. Small inputs stay within the first region.
    if (!first) prefer_huge_pages(unused_);
    __asan_poison_memory_region(unused_.data(), unused_.size());
  }
  char* block = unused_.data();
  unused_ = unused_.drop_front(size);
  return block;
}

}  // namespace jescape
