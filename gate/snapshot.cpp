#include "gate/snapshot.h"

#include <array>

#include "gate/recording/absences.h"

namespace jescape::gate {

llvm::StringRef name_of(CostRecord::Kind kind) {
  constexpr std::array names{"new", "library", "call", "virtual"};
  return names[static_cast<std::size_t>(kind)];
}

alloc_model::Certainty MethodRecord::certainty() const {
  const auto surest = std::ranges::min_element(costs, {}, &CostRecord::certainty);
  return surest == costs.end() ? alloc_model::Certainty::Guarded : surest->certainty;
}

Token type_token(const alloc_model::Allocation& allocation) {
  return token_of(allocation.type ? hash_name(allocation.type->name) : 0);
}

void Snapshot::detach() {
  remember_absences(*this);
  for (ClassRecord& type : classes) {
    for (MethodRecord& method : type.methods) {
      for (CostRecord& cost : method.costs) cost.live.clear();
      for (SiteRecord& site : method.sites) site.live = nullptr;
      for (BrokenPromise& promise : method.broken_promises) promise = {promise.type, promise.verdict};
      method.live = nullptr;
      method.live_forecast = nullptr;
    }
  }
  live_forecasts = std::vector<alloc_model::MethodForecast>();
  live = nullptr;
  live_costs = nullptr;
}

}  // namespace jescape::gate
