// The order in which to act, for sites and for the allocations of a forecast alike.
//
// What is proven not to escape and still costs heap comes first, then all else on the heap, and a class
// initialiser's last. Within those, what is sure comes before what is in doubt, and deep loops and large
// objects first.
#pragma once

#include <vector>

#include "driver/findings.h"

namespace jescape::driver {

/// The findings need fates.
void sort_by_urgency(std::vector<Finding>& findings);
/// The position of each finding, from 1, where the bytes that a recording measured go before all else.
std::vector<std::uint32_t> ranks_of(llvm::ArrayRef<Finding> findings,
                                    llvm::ArrayRef<std::int64_t> measured_bytes);

/// Those that could be on the stack, the most urgent first.
std::vector<Finding> avoidable_sites(llvm::ArrayRef<Finding> findings);
/// Likewise, with each `own_place` once.
std::vector<const alloc_model::Allocation*> avoidable_allocations(
    llvm::ArrayRef<alloc_model::MethodForecast> methods);

/// Where the reader can act: the innermost frame in the input.
classfile::Place own_place(const alloc_model::CallStack& stack);

}  // namespace jescape::driver
