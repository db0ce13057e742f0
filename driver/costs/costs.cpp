#include "driver/costs/costs.h"

#include "driver/costs/forecast_stacks.h"

namespace jescape::driver {

LineCosts measured_costs(Session& session, const alloc_model::HeapAnswer& answer) {
  return answer.is_measured() ? LineCosts(Basis::Profile, answer.stacks, session.functions()) : LineCosts();
}

llvm::Expected<Costs> collect_costs(Session& session, const alloc_model::HeapOptions& options,
                                    llvm::ArrayRef<const classfile::Method*> methods) {
  if (!options.profile.empty()) {
    auto answer = estimate_heap(session, options);
    if (!answer) return answer.takeError();
    return Costs{measured_costs(session, *answer), std::move(*answer)};
  }
  auto rules = session.c2_rules();
  if (!rules) return rules.takeError();
  ForecastStacks forecast;
  for (const alloc_model::MethodForecast& method : session.forecast(methods, *rules, {.is_judged = true})) {
    for (const alloc_model::Allocation& allocation : method.allocations) forecast.add(allocation);
  }
  return Costs{LineCosts(Basis::MethodCall, forecast.stacks(), session.functions()), std::nullopt};
}

}  // namespace jescape::driver
