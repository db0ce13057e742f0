// Memory that lives as long as its owner and is handed out to any thread without a lock.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <type_traits>
#include <vector>

namespace jescape {

/// Runs no destructors. Each thread bumps a pointer in a block of its own.
class Arena {
 public:
  Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Zeroed, and aligned to 8 bytes.
  void* allocate(std::size_t size);

  template <typename T, typename... Args>
  T* make(Args&&... args) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    return new (allocate(sizeof(T))) T{std::forward<Args>(args)...};
  }

  template <typename T>
  llvm::MutableArrayRef<T> make_array(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    T* items = static_cast<T*>(allocate(count * sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
    std::uninitialized_default_construct_n(items, count);
    return {items, count};
  }

  template <typename Range>
  auto copy(const Range& range) {
    using T = std::remove_cvref_t<decltype(*range.begin())>;
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    T* items = static_cast<T*>(allocate(range.size() * sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
    std::uninitialized_copy(range.begin(), range.end(), items);
    return llvm::MutableArrayRef<T>(items, range.size());
  }

  llvm::StringRef save(llvm::StringRef text) { return {copy(text).data(), text.size()}; }

 private:
  char* take_block(std::size_t size);

  const std::uint64_t identity_;
  std::mutex mutex_;
  std::vector<llvm::MutableArrayRef<char>> regions_;
  llvm::MutableArrayRef<char> unused_;
};

}  // namespace jescape
