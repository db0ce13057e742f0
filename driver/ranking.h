// The order in which to act, for sites and for the allocations of a forecast alike.
//
// What costs heap again and again comes first, and of that what is proven not to escape. Within those, what
// has a cause and is sure comes first, then what is guessed to run most often, then large objects. With hot
// paths or a profile, driver/costs/ ranks lines instead.
#pragma once

#include <vector>

#include "driver/findings.h"
#include "driver/repetition.h"

namespace jescape::driver {

/// The findings need fates.
void sort_by_urgency(std::vector<Finding>& findings);

/// Those that could be on the stack and do not just run once, the most urgent first: at least the first
/// `count`. It adds only as many fates as it takes to find them.
std::vector<Finding> avoidable_sites(Session& session, Findings& findings, std::size_t count);
/// Likewise the first `count`, with each `own_place` once. It judges only as many as it takes to find them.
std::vector<const alloc_model::Allocation*> avoidable_allocations(
    llvm::MutableArrayRef<alloc_model::MethodForecast> methods, const CallRates& rates,
    analysis::Analysis& analysis, std::size_t count);

/// Where the reader can act: the innermost frame in the input.
classfile::Place own_place(const alloc_model::CallStack& stack);

}  // namespace jescape::driver
