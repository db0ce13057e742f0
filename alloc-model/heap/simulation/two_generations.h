// What Serial and Parallel share: a young and an old generation with fixed limits, and the promotion
// guarantee.
#pragma once

#include "alloc-model/heap/simulation/collector.h"

namespace jescape::alloc_model {

class TwoGenerations : public Collector {
 public:
  TwoGenerations(const HeapConfig& config, const Load& load, HeapRun& run);

  bool make_room(double request) override;
  bool allocate(const LargeObject& object) override;

 protected:
  /// Whether the object goes to old with no collection, if there is room.
  virtual bool is_born_old(const LargeObject& object) const = 0;
  /// A young collection, a full one, or both.
  virtual void collect() = 0;
  /// After a full collection.
  virtual void resize() = 0;
  /// A last resort after a full collection. False if it gave eden no room for the request.
  virtual bool borrow_room(double /*request*/) { return false; }
  virtual bool gives_up() const { return false; }

  double old_room() const { return old_limit_ - old_.used(); }
  bool is_promotion_safe() const { return old_room() >= std::min(young_bytes(), promoted_.padded()); }
  /// Nothing if old ran out of room, which a full collection has then mended.
  std::optional<Evacuation> collect_young();
  double collect_full(llvm::StringRef cause);
  void set_young(std::uint64_t young);

  double survivor_capacity_ = 0;
  double old_limit_;
  /// A full collection left objects in eden, so that a young one has no empty space to copy to.
  bool is_young_blocked_ = false;
  PaddedAverage promoted_;

 private:
  /// Tries each remedy in HotSpot's order until `fits`.
  bool collect_until(llvm::function_ref<bool()> fits);
};

}  // namespace jescape::alloc_model
