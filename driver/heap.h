// The heap model, for the program of a session.
#pragma once

#include "alloc-model/heap/estimate.h"
#include "driver/findings.h"

namespace jescape::driver {

/// `of_whole_input`, if given, has the session's findings with their fates, which need not be found again.
llvm::Expected<alloc_model::HeapAnswer> estimate_heap(Session& session, alloc_model::HeapOptions options,
                                                      const Findings* of_whole_input = nullptr);

/// A workload needs no program, and no JDK unless the settings name one.
llvm::Expected<alloc_model::HeapAnswer> estimate_workload(const Settings& settings,
                                                          alloc_model::HeapOptions options);

}  // namespace jescape::driver
