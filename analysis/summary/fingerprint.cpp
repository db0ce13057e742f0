#include "analysis/summary/fingerprint.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/SmallVector.h>

namespace jescape::analysis {
namespace {

/// How far a Var's label looks along the flows. Too few rounds can only make equal Bodies seem to differ.
constexpr int labelling_rounds = 3;

std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  return (hash ^ hash >> 32) * 0xD6E8FEB86659FD93 + 1;
}

/// Of all but its Vars.
std::uint64_t hash_of(const Flow& flow) {
  const auto head = llvm::hash_combine(flow.kind, flow.cold);
  if (flow.kind == Flow::Kind::New || flow.kind == Flow::Kind::Shared) {
    const Objects& objects = *flow.objects;
    return llvm::hash_combine(head, objects.type, objects.exact, objects.stand_in, objects.returned,
                              objects.may_be_recent, objects.field);
  }
  if (flow.kind == Flow::Kind::Load || flow.kind == Flow::Kind::Store)
    return llvm::hash_combine(head, flow.field);
  if (flow.kind != Flow::Kind::Call) return head;
  const Call& call = *flow.call;
  return llvm::hash_combine(head, call.method, call.bound, call.types.data(), call.result_matters,
                            call.among_peers, call.is_rethrown, call.constants.zero, call.constants.one);
}

template <typename Visit>
void for_each_operand(const Flow& flow, Visit visit) {
  visit(flow.target);
  visit(flow.source);
  if (flow.kind != Flow::Kind::Call) return;
  visit(flow.call->thrown);
  for (const Var argument : flow.call->arguments) visit(argument);
}

}  // namespace

std::uint64_t fingerprint(const Body& body) {
  IdVector<Var, std::uint64_t, 32> labels(body.var_count);
  for (const Var parameter : ids_below<Var>(body.parameter_count))
    labels[parameter] = index_of(parameter) + 1;
  const auto heads = llvm::to_vector<32>(llvm::map_range(body.flows, hash_of));
  const auto labelled = [&](std::size_t index) {
    std::uint64_t hash = heads[index];
    for_each_operand(body.flows[index],
                     [&](Var var) { hash = mix(hash, var == none ? index_of(var) : labels[var]); });
    return hash;
  };
  for (int round = 0; round < labelling_rounds; ++round) {
    auto next = labels;
    for (std::size_t index = 0; index < heads.size(); ++index) {
      std::uint64_t role = labelled(index);
      for_each_operand(body.flows[index], [&](Var var) {
        role = mix(role, 0);
        if (var != none && index_of(var) >= body.parameter_count) next[var] += role;
      });
    }
    labels = std::move(next);
  }
  // With a label of its own for each Var, the labelled flows determine the Body.
  llvm::SmallDenseMap<std::uint64_t, unsigned, 32> uses;
  for (std::uint64_t& label : labels) label = mix(label, uses[label >> 1]++);
  std::uint64_t hash = body.wants_class;
  for (std::size_t index = 0; index < heads.size(); ++index) hash += labelled(index);
  return hash;
}

}  // namespace jescape::analysis
