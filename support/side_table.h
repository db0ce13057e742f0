// A value for each dense id, which threads read and fill without a lock.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

namespace jescape {

/// Ids of classes, methods and fields stay below this.
inline constexpr std::uint32_t max_dense_id = 1U << 26;

/// Every slot starts as null. Takes memory only for the ranges in use.
template <typename T>
class SideTable {
 public:
  SideTable() = default;
  SideTable(const SideTable&) = delete;
  SideTable& operator=(const SideTable&) = delete;
  ~SideTable() {
    for (auto& chunk : *chunks_) delete chunk.load();
  }

  std::atomic<T*>& operator[](std::uint32_t id) {
    std::atomic<Chunk*>& slot = (*chunks_)[id / chunk_size];
    Chunk* chunk = slot.load(std::memory_order_acquire);
    if (!chunk) {
      auto fresh = std::make_unique<Chunk>();
      if (slot.compare_exchange_strong(chunk, fresh.get())) chunk = fresh.release();
    }
    return (*chunk)[id % chunk_size];
  }

  /// The slot's value, from `make()` on first use. Threads may race to make it; all get the winner's.
  template <typename Make>
  T* get_or_make(std::uint32_t id, Make&& make) {
    std::atomic<T*>& slot = (*this)[id];
    T* value = slot.load(std::memory_order_acquire);
    if (value) return value;
    T* made = make();
    return slot.compare_exchange_strong(value, made) ? made : value;
  }

 private:
  static constexpr std::uint32_t chunk_size = 1U << 14;
  using Chunk = std::array<std::atomic<T*>, chunk_size>;
  using Chunks = std::array<std::atomic<Chunk*>, max_dense_id / chunk_size>;

  std::unique_ptr<Chunks> chunks_ = std::make_unique<Chunks>();
};

}  // namespace jescape
