#include "driver/costs/chosen_lines.h"

#include <llvm/ADT/DenseSet.h>

namespace jescape::driver {

bool is_likely(const LineCost& line) {
  // Half of the smallest object: a line with less allocates only now and then.
  constexpr double least_estimate = 8;
  return line.total.on_heap() >= least_estimate;
}

ChosenLines choose_lines(const LineCosts& costs, const Selected& selected,
                         llvm::ArrayRef<FileFindings> files) {
  // By name, as a frame that matches no instruction has nothing else.
  llvm::DenseSet<std::pair<const classfile::Class*, llvm::StringRef>> methods;
  for (const classfile::Method* method : selected.methods) methods.insert({method->owner, method->name});
  const auto is_left_out = [&](const LineCost* line) {
    if (!costs.is_measured()) return !is_likely(*line);
    return !selected.is_everything && !methods.contains({line->line.owner, line->line.method});
  };
  ChosenLines chosen;
  for (const FileFindings& file : files) {
    std::erase_if(chosen.by_file.emplace_back(costs.in_file(file.path)), is_left_out);
    llvm::append_range(chosen.ranked, chosen.by_file.back());
  }
  // They all point into LineCosts::all.
  llvm::sort(chosen.ranked);
  return chosen;
}

bool stands_out(const LineCost& line, const LineCosts& costs) {
  constexpr double noticeable_share = 0.01;
  if (!costs.is_measured()) return !line.advice.empty();
  return line.blamed.on_heap() > 0 && line.blamed.on_heap() >= noticeable_share * costs.whole().on_heap();
}

}  // namespace jescape::driver
