// The three kinds of input to the heap model, behind one shape.
#pragma once

#include <functional>

#include "alloc-model/heap/estimate.h"

namespace jescape::alloc_model {

/// What static weights are scaled to.
inline constexpr double nominal_bytes = 10.0 * gib;

struct Source {
  /// With all but the scenarios and savings filled in, and with stacks but no sites.
  HeapAnswer answer;
  /// It holds what C2 would remove.
  bool has_none = true;
  /// The load without those of the answer's stacks that are `left_out`.
  std::function<Load(llvm::ArrayRef<StackBytes>)> load;
};

llvm::Expected<Source> open_profile(const HeapOptions& options, analysis::Analysis& analysis);
llvm::Expected<Source> open_workload(const HeapOptions& options, unsigned jdk);
llvm::Expected<Source> open_static_weights(const HeapOptions& options, analysis::Analysis& analysis);

/// Sets the answer's heap, and notes what was assumed for it. What `machine` leaves at 0 is this machine's.
llvm::Error set_heap(HeapAnswer& answer, const JvmFlags& flags, Machine machine);
/// C2 as the `hotspot` scenario has it, whatever the flags say of escape analysis, with the objects of that
/// heap.
llvm::Expected<C2Rules> hotspot_rules(unsigned jdk, JvmFlags flags, const HeapConfig& heap);

}  // namespace jescape::alloc_model
