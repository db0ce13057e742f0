// Lock-free publication of values that any thread may be first to need.
//
// Invariant: threads may race to make a value, but all of them get the winner's. The losers' stay
// unused in the arena.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include <atomic>
#include <bit>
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

/// A hash set that only grows. The number of buckets is fixed, so each is a tree that forks by the bits of
/// the hash, and stays shallow under far more nodes than were expected. A `Node` has `hash` and `below`.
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
    std::atomic<Node*>* slot = &buckets_[hash & mask_];
    Node* made = nullptr;
    for (std::uint64_t forks = std::rotr(hash, std::countr_one(mask_));; forks = std::rotr(forks, 1)) {
      Node* node = slot->load(std::memory_order_acquire);
      if (!node) {
        if (!made) made = make();
        made->hash = hash;
        if (slot->compare_exchange_strong(node, made)) return *made;
      }
      if (node->hash == hash && matches(*node)) return *node;
      slot = &node->below[forks & 1];
    }
  }

  /// In no particular order.
  template <typename Visit>
  void for_each(Visit&& visit) const {
    llvm::SmallVector<const std::atomic<Node*>*> slots;
    for (std::size_t index = 0; index <= mask_; ++index) {
      for (slots.push_back(&buckets_[index]); !slots.empty();) {
        const Node* node = slots.pop_back_val()->load(std::memory_order_acquire);
        if (!node) continue;
        visit(*node);
        slots.append({&node->below[0], &node->below[1]});
      }
    }
  }

 private:
  std::size_t mask_;
  std::atomic<Node*>* buckets_;
};

}  // namespace jescape::classfile
