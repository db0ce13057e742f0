// From chosen methods to what the reports show of them.
#pragma once

#include <llvm/Support/Error.h>

#include "cli/selection.h"
#include "cli/session.h"
#include "report/findings.h"

namespace jescape::cli {

/// For the session's JDK and `--jvm`.
llvm::Expected<alloc_model::C2Rules> c2_rules(Session& session);

/// What costs extra work.
struct Wanted {
  bool fates = true;
  /// `captured_by` names callers outside the selection too.
  bool all_captors = true;
};

llvm::Expected<report::Findings> collect_findings(Session& session, const Selected& selected,
                                                  Wanted wanted = {});

}  // namespace jescape::cli
