// What stands in for the figures that a forecast cannot give.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include "alloc-model/forecast/fates/compilation.h"
#include "classfile/hierarchy.h"
#include "ir/functions.h"

namespace jescape::alloc_model {

/// The bytes of the objects that one instruction leaves. A library has many ways to the same result, of which
/// one runs, so each type counts once, unless all are sure to be made.
class Estimate {
 public:
  /// Only the objects of that certainty count. The instruction lies in `loop_depth` loops.
  Estimate(Certainty certainty, unsigned loop_depth) : certainty_(certainty), loop_depth_(loop_depth) {}

  /// `knows_arguments` is false for what a library's method allocates for any caller.
  void add(const Allocation& allocation, bool knows_arguments);
  std::uint32_t bytes() const;
  bool is_exact() const { return is_exact_ && !objects_.empty(); }

 private:
  struct Object {
    const classfile::Class* type;
    Place place;
    std::uint64_t bytes;
    /// It is made whenever the method runs.
    bool is_sure;
  };

  Certainty certainty_;
  unsigned loop_depth_;
  llvm::SmallVector<Object, 4> objects_;
  bool is_exact_ = true;
};

/// What a call of unknown code is likely to make, if its name tells: a `toString` gives a new string.
std::optional<Allocation> usual_result_of(const forecasting::UnknownCall& call, classfile::Program& program);

/// Whether a text builder grows here turns on lengths that are not known. So that does not count; instead, a
/// builder that is made with no capacity is taken to grow twice.
bool is_growth_of_builder(const Allocation& allocation);
bool makes_unsized_builder(const ir::Instruction& instruction);
inline constexpr std::uint32_t usual_growth = 144;

/// For a method on which the forecast gave up: all its calls that do not lead to a throw, left open.
std::vector<forecasting::OpenCall> outline_of(const classfile::Method& method, ir::Functions& functions,
                                              classfile::Hierarchy& in_sight);

}  // namespace jescape::alloc_model
