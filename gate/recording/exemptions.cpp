#include "gate/recording/exemptions.h"

#include <llvm/ADT/SetVector.h>

#include "classfile/names.h"
#include "gate/recording/marks.h"
#include "gate/rules/method_pattern.h"

namespace jescape::gate {
namespace {

using classfile::Class;
using classfile::Method;

class Exemptions {
 public:
  Exemptions(const Method& promised, llvm::ArrayRef<std::string> patterns, ir::Functions& functions)
      : promised_(promised), patterns_(patterns.begin(), patterns.end()), functions_(functions) {}

  bool covers(classfile::Place place) {
    if (covers(*place.method)) return true;
    const ir::Function* function = functions_.of(*place.method);
    return function && llvm::any_of(function->instructions, [&](const ir::Instruction& at) {
             return at.bci == place.bci && at.op == ir::Op::Invoke && covers_call(*at.member);
           });
  }

 private:
  /// A class that is missing still has its name.
  bool covers_call(const classfile::MemberRef& call) {
    const Method* callee = functions_.program().resolve_method(call);
    return (callee && covers(*callee)) || llvm::any_of(patterns_, [&](const MethodPattern& pattern) {
             return pattern.matches(classfile::to_utf8(call.owner), classfile::to_utf8(call.name), "") &&
                    callee != &promised_;
           });
  }

  /// A pattern covers the methods that override what it names, but never the promised one itself.
  bool covers(const Method& method) {
    const auto [known, is_new] = known_.try_emplace(&method, false);
    if (!is_new || &method == &promised_) return known->second;
    llvm::SetVector<const Class*> types;
    types.insert(method.owner);
    for (std::size_t next = 0; next < types.size(); ++next) {
      const Class& type = *types[next];
      const Method* declared = type.declared_method(method.name, method.descriptor);
      if (declared &&
          llvm::any_of(patterns_, [&](const MethodPattern& pattern) { return pattern.matches(*declared); }))
        return known->second = true;
      if (method.is_constructor() || method.is_static() || method.is_private()) break;
      if (type.super) types.insert(type.super);
      types.insert(type.interfaces.begin(), type.interfaces.end());
    }
    return false;
  }

  const Method& promised_;
  std::vector<MethodPattern> patterns_;
  ir::Functions& functions_;
  llvm::DenseMap<const Method*, bool> known_;
};

}  // namespace

void apply_exemptions(llvm::MutableArrayRef<alloc_model::MethodForecast> forecasts, ir::Functions& functions,
                      alloc_model::Forecaster& forecaster) {
  for (alloc_model::MethodForecast& forecast : forecasts) {
    const std::vector<std::string> patterns = exceptions_of(*forecast.method);
    if (patterns.empty()) continue;
    Exemptions exemptions(*forecast.method, patterns, functions);
    forecast = forecaster.forecast_except(*forecast.method,
                                          [&](classfile::Place place) { return exemptions.covers(place); });
  }
}

}  // namespace jescape::gate
