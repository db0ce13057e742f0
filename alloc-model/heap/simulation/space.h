// A part of the heap. The simulation follows groups of objects, so that its cost does not grow with their
// number.
//
// Invariant: `used` counts dead objects too, until a collection takes the live ones out or sweeps.
#pragma once

#include <vector>

#include "alloc-model/heap/load.h"

namespace jescape::alloc_model {

struct ObjectGroup {
  double bytes = 0;
  /// They die at an even rate.
  Period dies;
  /// One large object, which is never split between spaces.
  bool is_whole = false;

  /// Those that are still alive.
  ObjectGroup at(double now) const;
};

class Space {
 public:
  double used() const { return used_; }
  double live_at(double now) const;

  void add(const ObjectGroup& group);
  void add_garbage(double bytes) { used_ += bytes; }
  /// Frees that much of what is known to be dead.
  void free_garbage(double bytes) { used_ -= bytes; }
  /// Forgets which of the used bytes died before `now`, once there are enough of them to be worth it.
  void tidy(double now);
  /// Frees all that is dead.
  void sweep(double now);
  /// Empties this space into `first`, until that has taken `room` bytes, and the rest into `rest`.
  void spill(Space& first, double room, Space& rest);
  void move_to(Space& other) { spill(other, never, other); }

 private:
  void drop_dead(double now);

  std::vector<ObjectGroup> groups_;
  /// Small objects that never die, which would otherwise pile up as groups.
  double immortal_ = 0;
  double used_ = 0;
  std::size_t tidy_size_ = 0;
};

}  // namespace jescape::alloc_model
