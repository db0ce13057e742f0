#include "analysis/verdicts/verifier.h"

#include "analysis/environment.h"
#include "analysis/paths/leaks.h"
#include "classfile/names.h"
#include "support/error.h"

namespace jescape::analysis {
namespace {

class Checks {
 public:
  explicit Checks(const Method& method) : method_(method) {}

  void require(bool holds, const char* invariant) {
    if (!holds && !broken_) broken_ = invariant;
  }
  llvm::Error result() const {
    if (!broken_) return llvm::Error::success();
    return make_error(classfile::qualified_name(method_) + ": it does not hold that " + broken_);
  }

 private:
  const Method& method_;
  const char* broken_ = nullptr;
};

/// Any Shared node stands for another where a set has too many.
bool covers(const Graph& graph, Var var, NodeId node) {
  const auto is_shared = [&](NodeId id) { return graph[id].kind == Node::Kind::Shared; };
  return graph.holds(var, node) || (is_shared(node) && llvm::any_of(graph.nodes_of(var), is_shared));
}

void check_load(const Solution& solution, Var target, const Node& base, const Field& field, Checks& checks) {
  const Graph& graph = solution.graph;
  if (!solution.environment.types.may_have(*base.type, base.exact, field) || graph.is_empty_array(base))
    return;
  if (base.state != Node::State::Local) {
    const auto is_foreign = [&](NodeId node) { return graph[node].kind != Node::Kind::Fresh; };
    checks.require(llvm::any_of(graph.nodes_of(target), is_foreign),
                   "a load sees what other code may have stored");
  }
  if (base.state == Node::State::Escaped) return;
  for (const std::uint32_t index : base.stores.items()) {
    const Store& store = graph.stores()[index];
    if (store.field != &field && &field != &any_field) continue;
    for (const NodeId value : graph.nodes_of(store.value))
      checks.require(covers(graph, target, value), "a load sees each store");
  }
}

void check_flow(const Solution& solution, const Instance& instance, const Flow& flow, Checks& checks) {
  const Graph& graph = solution.graph;
  const Var target = instance[flow.target];
  if (flow.target != none && target == none) return;
  for (const NodeId id : graph.nodes_of(instance[flow.source])) {
    const Node& node = graph[id];
    if (flow.kind == Flow::Kind::Copy ||
        (flow.kind == Flow::Kind::Cast && may_pass_cast(*node.type, node.exact, *flow.type))) {
      checks.require(covers(graph, target, id), "a copy holds all of its source");
    } else if (flow.kind == Flow::Kind::Load) {
      check_load(solution, target, node, *flow.field, checks);
    } else if (flow.kind == Flow::Kind::Escape) {
      checks.require(node.state >= (instance.is_cold(flow) ? Node::State::Exposed : Node::State::Escaped),
                     "an escape marks its nodes");
    } else if (flow.kind == Flow::Kind::Return && instance.result != none) {
      checks.require(covers(graph, instance.result, id), "a call's result holds all that is returned");
    }
  }
}

}  // namespace

llvm::Error verify_graph(const Solution& solution) {
  Checks checks(*solution.body().method);
  if (solution.exhausted) return checks.result();
  for (const Instance& instance : solution.instances) {
    for (const Flow& flow : instance.body->flows) check_flow(solution, instance, flow, checks);
  }
  const Graph& graph = solution.graph;
  const Leaks leaks(solution, Verdict::GlobalEscape);
  for (const NodeId id : graph.node_ids()) {
    const Node& node = graph[id];
    // Calls are passed over for such a node, so a path has to show why.
    checks.require(node.state != Node::State::Escaped || leaks.is_warm(id),
                   "an escaped node has a path that needs no throw");
    checks.require(node.state != Node::State::Local || !leaks.reaches(id), "a node with a path is not local");
    if (node.state == Node::State::Local) continue;
    for (const std::uint32_t index : node.stores.items()) {
      for (const NodeId value : graph.nodes_of(graph.stores()[index].value))
        checks.require(graph[value].state != Node::State::Local, "what an exposed node holds is exposed");
    }
  }
  return checks.result();
}

llvm::Error verify_summary(const Body& summary) {
  Checks checks(*summary.method);
  IdVector<Var, bool> is_set(summary.var_count);
  for (const Var parameter : ids_below<Var>(summary.parameter_count)) is_set[parameter] = true;
  const auto for_var = [&](Var var, auto use) {
    checks.require(var == none || index_of(var) < summary.var_count, "each Var is declared");
    if (index_of(var) < summary.var_count) use(is_set[var]);
  };
  const auto set = [](bool& flag) { flag = true; };
  const auto read = [&](bool flag) { checks.require(flag, "each Var that is read is set"); };
  for (const Flow& flow : summary.flows) {
    if (flow.kind != Flow::Kind::Store) for_var(flow.target, set);
    if (flow.kind == Flow::Kind::Call) for_var(flow.call->thrown, set);
  }
  for (const Flow& flow : summary.flows) {
    for_var(flow.source, read);
    for_var(flow.target, read);
    if (flow.kind == Flow::Kind::Call) {
      for (const Var argument : flow.call->arguments) for_var(argument, read);
    }
    checks.require(flow.kind != Flow::Kind::Escape || !flow.trace || flow.trace->reason == flow.reason,
                   "an escape's path ends in its reason");
    checks.require(!flow.branch || (!flow.cold && index_of(flow.source) < summary.parameter_count),
                   "only a parameter has a way round");
  }
  return checks.result();
}

llvm::Error verify_site(const Site& site) {
  Checks checks(*site.place.method);
  const std::vector<Step> path = path_of(site);
  const bool escapes = site.verdict != Verdict::NoEscape;
  checks.require(path.empty() != escapes && (site.extent != Extent::None) == escapes,
                 "only an escape has a path and an extent");
  checks.require((site.extent == Extent::SomePaths) == (site.branch.method != nullptr),
                 "`some-paths` names a branch");
  checks.require(site.captured_by.empty() || site.verdict == Verdict::ArgEscape,
                 "only ArgEscape has captors");
  if (path.empty()) return checks.result();
  checks.require(path.front().place == site.place && path.back().reason == site.reason,
                 "a path leads from the site to its reason");
  checks.require(std::ranges::max(path, {}, &Step::guess).guess == site.guess, "a guess is told at its step");
  for (const Step& step : path) checks.require(step.place.method != nullptr, "each step has a place");
  return checks.result();
}

}  // namespace jescape::analysis
