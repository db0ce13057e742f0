// What `jescape forecast` prints.
#pragma once

#include <string>
#include <vector>

#include "alloc-model/forecast/forecast.h"
#include "classfile/hierarchy.h"
#include "driver/costs/line_costs.h"
#include "report/terminal.h"
#include "source/sources.h"

namespace jescape::report {

struct ForecastReport {
  alloc_model::C2Rules rules;
  std::string jdk_version;
  classfile::World world = classfile::World::Open;
  /// Sorted by name. Judged, but for the summary.
  std::vector<alloc_model::MethodForecast> methods;
  /// For the summary: the lines of the hot paths, or if none are named, the first allocations to look at.
  std::optional<driver::LineCosts> hot = std::nullopt;
  std::vector<const alloc_model::Allocation*> avoidable = {};
};

void write_forecast_json(llvm::raw_ostream& out, const ForecastReport& report);
/// The totals, and the `top` lines of the hot paths, or else allocations that are proven not to escape and
/// still cost heap.
void write_forecast_summary(Terminal& out, const ForecastReport& report, source::Sources& sources,
                            std::size_t top);
/// Each method with its allocations and locks.
void write_forecast_list(Terminal& out, const ForecastReport& report, source::Sources& sources);

}  // namespace jescape::report
