#include "lsp/notes/recording.h"

#include <map>

namespace jescape::lsp {

llvm::Expected<Recording> Recording::read(driver::Session& session, const driver::Settings::Editor& named) {
  alloc_model::HeapOptions options;
  options.profile = named.profile;
  options.sample_bytes = named.sample_bytes;
  auto costs = driver::collect_costs(session, options, {});
  if (!costs) return costs.takeError();
  return Recording(std::move(*costs));
}

Recording::Recording(driver::Costs costs) : costs_(std::move(costs)) {
  // Even in the recorded build some frames fit no instruction, such as those that load a class.
  constexpr double most_guessed_share = 0.1;
  const alloc_model::Stacks& stacks = costs_.heap->stacks;
  std::vector<double> bytes(stacks.frames.size());
  for (const alloc_model::StackBytes& stack : stacks.all) {
    for (const std::uint32_t frame : stack.frames) bytes[frame] += stack.bytes;
  }
  struct Sum {
    double all = 0;
    double guessed = 0;
  };
  std::map<MethodName, Sum> sums;
  for (const auto [frame, under] : llvm::zip_equal(stacks.frames, bytes)) {
    if (!frame.is_in_input()) continue;
    Sum& sum = sums[{frame.owner, frame.method}];
    sum.all += under;
    if (frame.is_guessed) sum.guessed += under;
    if (!frame.is_guessed) confirmed_.insert(driver::LineCosts::key_of(frame));
  }
  for (const auto& [method, sum] : sums) {
    if (sum.guessed > most_guessed_share * sum.all) changed_.insert(method);
  }
}

}  // namespace jescape::lsp
