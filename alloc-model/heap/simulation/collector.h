// What Serial, Parallel and G1 share: eden, survivors by age, an old generation, and the log of their pauses.
//
// Invariant: a collector decides when to collect and how large its spaces are; all copying is done here.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <array>
#include <memory>

#include "alloc-model/heap/config.h"
#include "alloc-model/heap/simulation/run.h"
#include "alloc-model/heap/simulation/space.h"

namespace jescape::alloc_model {

/// HotSpot's AdaptivePaddedAverage: a decaying mean, plus three decaying deviations.
class PaddedAverage {
 public:
  void sample(double value);
  double padded() const { return mean_ + 3 * deviation_; }

 private:
  double mean_ = 0;
  double deviation_ = 0;
  unsigned count_ = 0;
};

/// An object that the simulation follows on its own.
struct LargeObject {
  ObjectGroup group;
  /// Less than the group's bytes where several objects are allocated as one.
  double object_bytes = 0;
  bool needs_marking = false;
  bool is_outside_tlab = false;
};

class Collector {
 public:
  Collector(const HeapConfig& config, const Load& load, HeapRun& run);
  virtual ~Collector() = default;

  void set_time(double now) { now_ = now; }
  Space& eden() { return eden_; }
  Space& old() { return old_; }
  virtual Occupancy occupancy() const { return {eden_.used(), survivor_bytes(), old_.used()}; }
  /// How much eden may hold before the next collection.
  double eden_capacity() const { return eden_capacity_; }
  double eden_room() const { return eden_capacity_ - eden_.used(); }

  /// Collects until eden has room for `request`. False is an OutOfMemoryError.
  virtual bool make_room(double request) = 0;
  /// Collects if it must. False is an OutOfMemoryError.
  virtual bool allocate(const LargeObject& object) = 0;

 protected:
  struct Evacuation {
    double copied = 0;
    double promoted = 0;
    bool overflowed = false;
  };

  double survivor_bytes() const;
  double young_bytes() const { return eden_.used() + survivor_bytes(); }
  /// The live bytes of that age and above, where eden's is 0.
  double live_young_bytes(unsigned from_age = 0) const;
  /// The least that a young collection would now promote.
  double least_promotion(double survivor_capacity) const;

  /// Copies what lives in eden and the survivors, one age up, and promotes what is old enough or does not
  /// fit.
  Evacuation evacuate(double survivor_capacity);
  /// The first age at which the survivors add up to more than their target, or the flag's limit.
  void set_threshold_by_ages(double survivor_capacity);
  /// Frees all that is dead, and moves the young objects to old as far as they fit; the rest stays in eden.
  void compact(double old_capacity);
  void pretenure(const LargeObject& object);

  /// Records a pause that began with `before`, and returns its length. `moved` is the bytes that it copied.
  double log(CollectionKind kind, llvm::StringRef cause, const Occupancy& before, double moved,
             double promoted = 0);

  const HeapConfig& config_;
  PauseScale pause_scale_;
  HeapRun& run_;
  double now_ = 0;
  double eden_capacity_ = 0;
  unsigned threshold_;
  Space eden_;
  Space old_;

 private:
  double safepoint_ms_;
  /// By age less one. Age stops at the last.
  std::array<Space, 15> survivors_;
};

std::unique_ptr<Collector> make_serial(const HeapConfig& config, const Load& load, HeapRun& run);
std::unique_ptr<Collector> make_parallel(const HeapConfig& config, const Load& load, HeapRun& run);
std::unique_ptr<Collector> make_g1(const HeapConfig& config, const Load& load, HeapRun& run);

}  // namespace jescape::alloc_model
