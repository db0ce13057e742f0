#include "gate/rules/unjudged.h"

#include <llvm/ADT/SetVector.h>

#include "alloc-model/forecast/costs/cost_graph.h"
#include "gate/rules/method_pattern.h"

namespace jescape::gate {
namespace {

using Reason = Unjudged::Reason;

std::size_t parameter_count(llvm::StringRef parameters) {
  return parameters == "()" ? 0 : parameters.count(',') + 1;
}

/// How parameters are spelled depends on the package, so only their number is compared.
bool inherits(const classfile::Class& type, const MethodRecord& lost) {
  llvm::SetVector<const classfile::Class*> types;
  types.insert(&type);
  for (std::size_t next = 0; next < types.size(); ++next) {
    const classfile::Class& ancestor = *types[next];
    const auto takes_over = [&](const classfile::Method& method) {
      return !method.is_static() && !method.is_private() && !method.bytecode.empty() &&
             method.name == lost.name &&
             parameter_count(parameters_of(method)) == parameter_count(lost.parameters);
    };
    if (next > 0 && llvm::any_of(ancestor.methods, takes_over)) return true;
    if (ancestor.super) types.insert(ancestor.super);
    types.insert(ancestor.interfaces.begin(), ancestor.interfaces.end());
  }
  return false;
}

}  // namespace

UnjudgedFinder::UnjudgedFinder(const Snapshot& base, const Snapshot& head, const Matching& matching,
                               const CostBook& book)
    : base_(base), head_(head), matching_(matching), book_(book), is_weighed_(llvm::size(book.ids())) {
  std::vector<CostId> pending;
  for (const CostId id : book.ids())
    if (book[id].method && matching.base_of(*book[id].method)) pending.push_back(id);
  while (!pending.empty()) {
    const CostId id = pending.back();
    pending.pop_back();
    if (std::exchange(is_weighed_[id], true)) continue;
    for (const CostBook::Edge edge : book[id].callees) pending.push_back(edge.node);
  }
}

std::optional<alloc_model::Doubt> UnjudgedFinder::new_unknown_call(const Subject& subject) const {
  const classfile::Method& method = *subject.method.live;
  const Shapes shapes(*head_.live->of(method), subject.method.live_captures);
  for (const alloc_model::Doubt& call : head_.live_costs->of(method).unknown_calls)
    if (shapes.is_new_at(call.place.bci, subject.base->effects)) return call;
  return std::nullopt;
}

std::optional<Unjudged> UnjudgedFinder::of(const Subject& subject) const {
  const MethodRecord& method = subject.method;
  const auto because = [&](Reason reason, alloc_model::Doubt doubt = {}) {
    return Unjudged{&subject.owner, &method, reason, doubt};
  };
  if (method.name == "<clinit>") return std::nullopt;
  if (method.is_outline || (subject.base && subject.base->is_outline)) return because(Reason::TooComplex);
  if (!subject.base) {
    const bool is_free = method.certainty() == alloc_model::Certainty::Guarded;
    return is_free || is_weighed_[book_.id_of(method)] ? std::nullopt : std::optional(because(Reason::New));
  }
  if (!(base_.has_costs && head_.has_costs) && subject.base->allocates != alloc_model::Allocates::No)
    return because(Reason::NoCosts);
  const auto doubt = head_.live_costs ? new_unknown_call(subject) : std::nullopt;
  return doubt ? std::optional(because(Reason::UnknownCode, *doubt)) : std::nullopt;
}

std::vector<Unjudged> UnjudgedFinder::inherited_by(const ClassRecord& owner) const {
  const ClassRecord* before = head_.live && !owner.nest ? base_.find(owner.name) : nullptr;
  std::vector<Unjudged> found;
  if (!before) return found;
  for (const MethodRecord& method : before->methods) {
    if (!method.is_initializer() && !matching_.head_of(method) &&
        inherits(*owner.methods.front().live->owner, method))
      found.push_back({&owner, &method, Reason::Inherited});
  }
  return found;
}

}  // namespace jescape::gate
