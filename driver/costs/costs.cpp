#include "driver/costs/costs.h"

#include <llvm/ADT/SetVector.h>

#include "driver/estimates/forecast_stacks.h"
#include "support/error.h"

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
  std::vector<LineCosts> batches;
  estimate_each_method(methods, session.analysis(), session.forecaster(*rules),
                       [&](const alloc_model::Stacks& stacks) {
                         batches.emplace_back(Basis::MethodCall, stacks, session.functions());
                       });
  return Costs{LineCosts::joined(std::move(batches)), std::nullopt};
}

llvm::Expected<HotCosts> hot_costs(Session& session) {
  auto rules = session.c2_rules();
  if (!rules) return rules.takeError();
  HotCosts costs;
  llvm::SetVector<const classfile::Method*> entries;
  for (const std::string& pattern : session.settings().hot) {
    if (auto matched = Selection{.packages = {}, .classes = {}, .methods = {pattern}}.apply(session))
      entries.insert(matched->methods.begin(), matched->methods.end());
    else if (session.settings().config.empty())
      return in_context("--hot", matched.takeError());
    else
      costs.warnings.push_back("hot: " + llvm::toString(matched.takeError()));
  }
  if (!entries.empty())
    costs.lines.emplace(
        Basis::HotCall,
        estimate_hot_paths(entries.getArrayRef(), session.analysis(), session.forecaster(*rules)),
        session.functions());
  return costs;
}

}  // namespace jescape::driver
