#include "analysis/summary/join.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace jescape::analysis {

const Body& join(const Body& left, const Body& right, Arena& arena) {
  const std::uint32_t shift = left.var_count - left.parameter_count;
  const auto moved = [&](Var var) {
    return var == none || index_of(var) < right.parameter_count ? var : Var(index_of(var) + shift);
  };
  llvm::SmallVector<Flow, 64> flows(left.flows);
  for (Flow flow : right.flows) {
    flow.target = moved(flow.target);
    flow.source = moved(flow.source);
    if (flow.kind == Flow::Kind::Call) {
      Call call = *flow.call;
      call.thrown = moved(call.thrown);
      call.arguments = arena.copy(llvm::to_vector<8>(llvm::map_range(call.arguments, moved)));
      flow.call = arena.make<Call>(call);
    }
    flows.push_back(flow);
  }
  Body both = left;
  both.var_count = right.var_count + shift;
  both.flows = arena.copy(flows);
  both.wants_class |= right.wants_class;
  both.guesses_result |= right.guesses_result;
  return *arena.make<Body>(both);
}

}  // namespace jescape::analysis
