// The unit in which the costs of two versions of a method cancel.
#pragma once

#include <array>

#include "gate/snapshot.h"

namespace jescape::gate {

enum Side : std::uint8_t { Base, Head };
inline Side other(Side side) { return side == Base ? Head : Base; }

/// The way from the method to some costs that count for it.
struct Way {
  Side side;
  Range times = once;
  const CostRecord* origin = nullptr;
  alloc_model::Certainty certainty = alloc_model::Certainty::Known;
  Bypasses bypasses = {};
  unsigned instructions = 1;
  bool is_from_opening = false;

  Way through(const CostRecord& cost) const {
    return {side,
            times * cost.times,
            origin ? origin : &cost,
            std::max(certainty, cost.certainty),
            bypasses + cost.bypasses,
            instructions * cost.instructions,
            is_from_opening};
  }
};

/// All that two versions of a method spend on one type, or on one callee. The arrays are by Side.
struct Term {
  std::array<Range, 2> times = {};
  std::array<Bypasses, 2> bypasses = {};
  std::array<unsigned, 2> instructions = {};
  std::array<unsigned, 2> records = {};
  std::array<double, 2> bytes = {};
  std::array<alloc_model::Certainty, 2> certainty = {alloc_model::Certainty::Guarded,
                                                     alloc_model::Certainty::Guarded};
  bool is_exact = true;
  bool is_of_library = true;
  /// A part of it lies in an older method that was opened, whose own tests are no news.
  bool is_from_opening = false;
  /// Of its part in the head.
  const CostRecord* origin = nullptr;

  void add(const Way& way, Range each, bool are_bytes_exact) {
    times[way.side] = times[way.side] + way.times;
    bypasses[way.side] = bypasses[way.side] + way.bypasses;
    instructions[way.side] += way.instructions;
    ++records[way.side];
    bytes[way.side] += (way.times * each).mean();
    certainty[way.side] = std::min(certainty[way.side], way.certainty);
    is_exact &= are_bytes_exact;
    is_from_opening |= way.is_from_opening;
    is_of_library &= way.origin && way.origin->kind == CostRecord::Kind::Library;
    // What comes later lies below a call that the base lacks, so it is what is left over.
    if (way.side == Head) origin = way.origin;
  }

  double more_times() const { return times[Head].mean() - times[Base].mean(); }
  /// Alternatives that lie in different methods add up, where in one method the larger would count.
  bool is_only_regrouped() const {
    const auto [fewer, more] = std::minmax(times[Base].most, times[Head].most);
    return instructions[Base] == instructions[Head] && records[Base] != records[Head] &&
           more < turns_at(1).most * fewer;
  }
  /// That version has a way round the same instructions which the other lacks.
  bool has_fast_path_in(Side side) const {
    return !is_from_opening && instructions[Base] == instructions[Head] && records[Base] == records[Head] &&
           bypasses[other(side)].are_fewer_than(bypasses[side]);
  }
};

}  // namespace jescape::gate
