// The JSON of `scan` and `explain`, with one record to a line.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include <optional>

#include "report/finding_wording.h"
#include "report/lines/json.h"
#include "report/wording.h"

namespace jescape::report {

/// With `paths`, each site has its escape path.
void write_scan_json(llvm::raw_ostream& out, const Findings& findings, std::optional<Frames> paths,
                     const std::optional<LineList>& lines = std::nullopt);

}  // namespace jescape::report
