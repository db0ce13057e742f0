// What is known of one line, from which its hints and its hover are worded.
#pragma once

#include <vector>

#include "driver/costs/line_costs.h"
#include "driver/findings.h"

namespace jescape::lsp {

struct LineFacts {
  std::vector<driver::Finding> sites;
  std::vector<driver::LockFinding> locks;
  /// Null if it costs nothing.
  const driver::LineCost* cost = nullptr;
  /// Those that `cost` is among, or would be.
  const driver::LineCosts* costs = nullptr;

  /// As in `explain`: the sites say all that an estimate could say of them.
  bool has_telling_cost() const {
    return cost && (costs->is_measured() || sites.empty() || !driver::is_plain(*cost));
  }
};

}  // namespace jescape::lsp
