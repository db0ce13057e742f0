// Lock-free publication of values that any thread may be first to need.
//
// Invariant: threads may race to make a value, but all of them get the winner's. The losers' stay
// unused in the arena.
#pragma once

#include <llvm/Support/MathExtras.h>

#include <atomic>
#include <cstdint>

#include "support/arena.h"

namespace jescape::classfile {

/// The slot's value, from `make()` if it is still null.
template <typename T, typename Make>
T* publish_once(std::atomic<T*>& slot, Make&& make) {
  T* value = slot.load(std::memory_order_acquire);
  if (value) return value;
  T* made = make();
  return slot.compare_exchange_strong(value, made) ? made : value;
}

/// A hash set that only grows, with a fixed number of buckets. A `Node` has `hash` and `next`.
template <typename Node>
class PublishedSet {
 public:
  PublishedSet(std::size_t expected, Arena& arena)
      : mask_(llvm::NextPowerOf2(expected) - 1),
        buckets_(static_cast<std::atomic<Node*>*>(arena.allocate((mask_ + 1) * sizeof(std::atomic<Node*>)))) {
  }

  /// The node that `matches`, from `make()` if there is none.
  template <typename Matches, typename Make>
  Node& get_or_make(std::uint64_t hash, Matches&& matches, Make&& make) {
    std::atomic<Node*>& bucket = buckets_[hash & mask_];
    Node* head = bucket.load(std::memory_order_acquire);
    Node* made = nullptr;
    while (true) {
      for (Node* node = head; node; node = node->next) {
        if (node->hash == hash && matches(*node)) return *node;
      }
      if (!made) made = make();
      made->hash = hash;
      made->next = head;
      if (bucket.compare_exchange_strong(head, made)) return *made;
    }
  }

  /// In no particular order.
  template <typename Visit>
  void for_each(Visit&& visit) const {
    for (std::size_t index = 0; index <= mask_; ++index) {
      for (const Node* node = buckets_[index].load(std::memory_order_acquire); node; node = node->next)
        visit(*node);
    }
  }

 private:
  std::size_t mask_;
  std::atomic<Node*>* buckets_;
};

}  // namespace jescape::classfile
