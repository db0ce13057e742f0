#include "driver/costs/run_comparison.h"

#include <cmath>
#include <map>
#include <set>

namespace jescape::driver {
namespace {

using alloc_model::CodeLine;
using Changes = std::map<std::pair<std::string, std::string>, MethodChange>;

/// `lambda$total$3` is part of `total`.
CodeLine host_of(const CodeLine& frame) {
  llvm::StringRef name = frame.method;
  if (name.consume_front("lambda$")) name = name.split('$').first;
  return {frame.class_name, name == "new" ? "<init>" : name.str(), frame.file};
}

void add_run(const ComparedRun& run, Amount Change::* side, Changes& changes) {
  const alloc_model::Stacks& stacks = run.answer.stacks;
  std::vector<MethodChange*> by_frame(stacks.frames.size());
  for (const auto [frame, change] : llvm::zip_equal(stacks.frames, by_frame)) {
    if (!frame.is_in_input()) continue;
    const CodeLine host = host_of(frame);
    change = &changes[{host.class_name, host.method}];
    change->method = host;
  }
  for (const alloc_model::StackBytes& stack : stacks.all) {
    const Amount amount = Amount(stack).scaled(run.operations > 0 ? 1 / run.operations : 1);
    std::set<MethodChange*> seen;
    for (const std::uint32_t frame : stack.frames) {
      MethodChange* change = by_frame[frame];
      if (!change || !seen.insert(change).second) continue;
      change->total.*side += amount;
      if (seen.size() == 1) change->own.*side += amount;
    }
  }
}

}  // namespace

double Change::margin() const {
  return deviations_for_95_percent * std::sqrt(before.variance + after.variance);
}

RunComparison compare_runs(ComparedRun before, ComparedRun after) {
  Changes changes;
  add_run(before, &Change::before, changes);
  add_run(after, &Change::after, changes);
  RunComparison comparison = {std::move(before), std::move(after), {}, {}};
  llvm::append_range(comparison.methods, llvm::make_second_range(changes));
  std::ranges::stable_sort(comparison.methods, std::greater(), [](const MethodChange& each) {
    return std::pair(std::abs(each.own.bytes()), std::abs(each.total.bytes()));
  });
  const alloc_model::HeapAnswer &first = comparison.before.answer, &second = comparison.after.answer;
  if (first.none.has_value() != second.none.has_value())
    comparison.warnings.emplace_back("Only one of the runs had escape analysis, which changes its bytes.");
  if (first.recorded && second.recorded &&
      (first.config.collector != second.config.collector || first.config.max_heap != second.config.max_heap))
    comparison.warnings.emplace_back(
        "The runs differ in their collector or heap size, which changes their collections.");
  return comparison;
}

}  // namespace jescape::driver
