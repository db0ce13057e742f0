// From chosen methods to what the reports show of them.
#pragma once

#include <llvm/Support/Error.h>

#include <limits>

#include "driver/selection.h"
#include "driver/session.h"
#include "report/finding_wording.h"

namespace jescape::cli {

/// For the session's JDK and `--jvm`.
llvm::Expected<alloc_model::C2Rules> c2_rules(Session& session);

inline constexpr unsigned by_size_of_input = std::numeric_limits<unsigned>::max();

/// What costs extra work.
struct Wanted {
  bool fates = true;
  /// How many calls above the selection to look for `captured_by`.
  unsigned caller_levels = by_size_of_input;
};

void declare_caller_levels(Options& options, unsigned& levels);

llvm::Expected<report::Findings> collect_findings(Session& session, const Selected& selected,
                                                  Wanted wanted = {});

}  // namespace jescape::cli
