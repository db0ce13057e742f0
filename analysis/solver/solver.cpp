// The solver's main loop, and how a Body becomes constraints of the graph.
#include "analysis/solver/solver.h"

#include "analysis/body/body_builder.h"
#include "analysis/environment.h"
#include "analysis/models/lazy_streams.h"
#include "analysis/solver/overwrites.h"

namespace jescape::analysis {
namespace {

constexpr std::uint64_t base_steps = 200000;
/// For Scrutiny::Brief.
constexpr std::uint64_t brief_base_steps = 40000;
constexpr std::uint64_t steps_per_flow = 50;
constexpr std::uint64_t overrun_factor = 3;
/// With more nodes than this, all that callees make is told apart by class alone.
constexpr std::size_t crowd_in_summary = 48;
constexpr std::size_t crowd_in_verdicts = 400;
constexpr std::size_t crowd_along_stack = 2000;
constexpr std::size_t crowd_of_instances = 12;

/// Whether an instance of the type or of a subtype may be. For Object the search would load all of the JDK,
/// only to find that it has such classes.
bool may_be_finalized(Environment& environment, const Class& type) {
  if (&type == &environment.types.object) return true;
  const classfile::Targets& finalizers = environment.hierarchy.targets(type, *environment.types.finalize);
  return finalizers.open ||
         llvm::any_of(finalizers.methods, [](const Method* method) { return method->owner->has_finalizer; });
}

}  // namespace

void Solver::start(const SummaryKey& key, Goal goal) {
  reset(goal, Scrutiny::Summaries);
  apply_own(body_of(key, goal), key);
}

void Solver::start_along(const Body& stack, Scrutiny scrutiny) {
  reset(Goal::Verdicts, scrutiny);
  solution_.followed = graph_.new_vars();
  if (reads_callees()) holders_.emplace(graph_, solution_.followed);
  apply_own(stack, {stack.method});
}

void Solver::reset(Goal goal, Scrutiny scrutiny) {
  solution_.clear();
  holders_.reset();
  calls_.clear();
  bindings_.clear();
  call_queue_.clear();
  binding_queue_.clear();
  sleepers_.clear();
  assumed_.clear();
  shared_instances_.clear();
  first_bindings_.clear();
  shared_fresh_nodes_.clear();
  postponed_.clear();
  read_in_place_.clear();
  next_call_ = next_binding_ = 0;
  goal_ = goal;
  scrutiny_ = scrutiny;
  has_looked_at_extent_ = false;
  deferred_exceptions_ = none;
  follows_externals_ = goal == Goal::Summary;
}

void Solver::apply_own(const Body& body, const SummaryKey& key) {
  step_budget_ =
      (scrutiny_ == Scrutiny::Brief ? brief_base_steps : base_steps) + steps_per_flow * body.flows.size();
  const auto parameters = new_var_list(body.parameter_count);
  solution_.instances.push_back({.body = &body,
                                 .is_in_place = true,
                                 .parameters = parameters,
                                 .first_local = graph_.new_vars(body.var_count - parameters.size())});
  solution_.exhausted = body.function && body.function->is_outline;
  if (body.flows.empty() || solution_.exhausted) return;
  for (const auto [index, declared] : llvm::enumerate(environment_.types.of_parameters(*key.method))) {
    if (!declared || (body.function && body.var_of[ir::parameter_value(index)] == none)) continue;
    const Class* exact = index < SummaryKey::max_classes ? key.classes[index] : nullptr;
    const Class* narrowed = index > 0 ? nullptr : key.receiver_type ? key.receiver_type : key.bound;
    const Class* type = exact ? exact : narrowed ? narrowed : declared;
    graph_.add(parameters[index], graph_.new_node(Node::Kind::Parameter, {type, exact != nullptr}, index));
  }
  apply_flows(own_instance);
}

const Body& Solver::body_of(const SummaryKey& key, Goal goal) {
  Body& body = *new (solution_.memory) Body;
  if (!key.bound) {
    return body = lower(environment_, *environment_.functions.of(*key.method), goal, key.constants,
                        solution_.memory);
  }
  const auto types = environment_.types.of_parameters(*key.method);
  BodyBuilder out(solution_.memory, key.method, types.size());
  llvm::SmallVector<Var, 8> arguments;
  for (const auto [index, type] : llvm::enumerate(types)) arguments.push_back(type ? Var(index) : none);
  const Var result = environment_.types.of_result(*key.method) ? out.new_var() : none;
  for (const Method* target : environment_.hierarchy.targets(*key.bound, *key.method).methods) {
    out.call(result, {.result_matters = result != none, .method = target, .arguments = arguments});
  }
  out.give_back(result);
  return body = out.finish();
}

SummaryEntry* Solver::run() {
  while (true) {
    graph_.propagate(step_budget_ * overrun_factor);
    if (graph_.steps() > step_budget_ * overrun_factor) {
      solution_.exhausted = true;
      return nullptr;
    }
    if (has_lost_followed()) return nullptr;
    for (const std::uint32_t call : graph_.notices()) wake(CallId{call});
    graph_.notices().clear();
    // Dispatch goes first: what escapes by it saves reading callees.
    if (next_call_ < call_queue_.size()) {
      advance(call_queue_[next_call_++]);
    } else if (next_binding_ < binding_queue_.size()) {
      if (SummaryEntry* needed = apply_binding(binding_queue_[next_binding_])) return needed;
      ++next_binding_;
    } else if (!resume_postponed() && !settle_sleepers() &&
               !(goal_ == Goal::Summary && expose_what_streams_read(solution_))) {
      llvm::sort(solution_.repeats);
      forget_overwritten_stores(solution_);
      return nullptr;
    }
  }
}

void Solver::assume(const SummaryEntry& entry, const Body* summary) {
  static const Body empty;
  assumed_[&entry] = summary ? summary : &empty;
}

llvm::MutableArrayRef<Var> Solver::new_var_list(std::size_t count) {
  const llvm::MutableArrayRef<Var> vars(solution_.memory.Allocate<Var>(count), count);
  for (Var& var : vars) var = graph_.new_vars();
  return vars;
}

Instance Solver::instance_for(const CallState& call, const Body& body, bool is_guess) const {
  const Instance& caller = solution_.instance_of(call.op);
  return {.body = &body,
          .call = call.op,
          .root = caller.is_in_place ? call.op : caller.root,
          .cold = solution_.is_cold(call.op),
          .is_recovered = solution_.is_recovered(call.op),
          .is_guess = is_guess,
          .is_under_guess = is_guess || solution_.is_guess(call.op),
          .distance = solution_.distance(call.op),
          .result = call.result,
          .thrown = call.thrown};
}

llvm::SmallVector<Var, 8> Solver::arguments_of(const Binding& binding) const {
  llvm::SmallVector<Var, 8> arguments(calls_[binding.call].arguments);
  if (binding.receiver != none) arguments[0] = binding.receiver;
  return arguments;
}

void Solver::add_instance(Instance instance) {
  instance.first_local = graph_.new_vars(instance.body->var_count - instance.body->parameter_count);
  if (instance.is_in_place) step_budget_ += steps_per_flow * instance.body->flows.size();
  apply_flows(solution_.instances.add(instance));
}

/// Makes an instance that has Vars of its own serve one more call.
void Solver::connect(const Instance& shared, const CallState& call, llvm::ArrayRef<Var> arguments) {
  for (const auto [parameter, argument] : llvm::zip(shared.parameters, arguments)) {
    if (argument != none) graph_.copy(parameter, argument);
  }
  if (call.result != none) graph_.copy(call.result, shared.result);
  if (call.thrown != none) graph_.copy(call.thrown, shared.thrown);
}

void Solver::apply_body(const Binding& binding, const Body& body) {
  if (body.flows.empty()) return;
  const CallState call = calls_[binding.call];
  Instance instance = instance_for(call, body, binding.is_guess);
  const auto arguments = arguments_of(binding);

  if (solution_.body().function && call.result != none && (binding.is_guess || body.guesses_result))
    solution_.guessed_results.emplace_back(solution_.root_flow(call.op).value, call.result);

  const InstanceId next = solution_.instances.next_id();
  const auto is_call = [](const Flow& flow) { return flow.kind == Flow::Kind::Call; };
  if (instance.root == call.op && index_of(next) > crowd_of_instances && repeats_earlier_call(binding, body))
    return;
  if (instance.root == call.op || llvm::none_of(body.flows, is_call)) {
    instance.parameters = llvm::ArrayRef<Var>(arguments).copy(solution_.memory);
    return add_instance(instance);
  }
  // Calls that summaries bring in could go on for ever, so under one root they share an instance.
  const InstanceKey key{.body = &body,
                        .root = instance.root,
                        .cold = instance.cold,
                        .is_recovered = instance.is_recovered,
                        .is_caught = call.thrown != none};
  const InstanceId id = shared_instances_.try_emplace(key, next).first->second;
  if (id == next) {
    instance.parameters = new_var_list(arguments.size());
    instance.result = graph_.new_vars();
    if (call.thrown != none) instance.thrown = graph_.new_vars();
    add_instance(instance);
  }
  connect(solution_.instances[id], call, arguments);
}

/// A long method calls the same helpers on the same objects over and over. Once is enough, unless each result
/// is a site.
bool Solver::repeats_earlier_call(const Binding& binding, const Body& body) {
  const CallState& call = calls_[binding.call];
  const auto is_site = [](const Flow& flow) {
    return flow.kind == Flow::Kind::Call || flow.kind == Flow::Kind::Clone || flow.kind == Flow::Kind::New;
  };
  if (goal_ == Goal::Verdicts && call.result != none && llvm::any_of(body.flows, is_site)) return false;
  const auto hash = llvm::hash_combine(llvm::hash_combine_range(call.arguments.begin(), call.arguments.end()),
                                       call.thrown, call.result == none);
  auto& earlier = first_bindings_[{&body, hash}];
  const auto is_alike = [&](BindingId id) {
    const Binding& other = bindings_[id];
    const CallState& first = calls_[other.call];
    return first.arguments == call.arguments && first.thrown == call.thrown &&
           (first.result == none) == (call.result == none) &&
           (other.receiver == none) == (binding.receiver == none) &&
           solution_.is_cold(first.op) == solution_.is_cold(call.op) &&
           solution_.is_recovered(first.op) == solution_.is_recovered(call.op);
  };
  const auto* first = llvm::find_if(earlier, is_alike);
  if (first == earlier.end()) {
    earlier.push_back(BindingId(&binding - bindings_.data()));
    return false;
  }
  const Binding& other = bindings_[*first];
  if (binding.receiver != none) graph_.copy(other.receiver, binding.receiver);
  if (call.result != none) graph_.copy(call.result, calls_[other.call].result);
  solution_.repeats.emplace_back(solution_.flow_of(calls_[other.call].op).value,
                                 solution_.flow_of(call.op).value);
  return true;
}

void Solver::apply_flows(InstanceId id) {
  const auto flows = solution_.instances[id].body->flows;
  graph_.spend(flows.size());
  for (const Flow& flow : flows) apply_flow(id, flow);
}

OpId Solver::new_op(InstanceId id, const Flow& flow) { return solution_.ops.add({&flow, id}); }

void Solver::apply_flow(InstanceId id, const Flow& flow) {
  const Instance& instance = solution_.instances[id];
  const Var target = instance[flow.target];
  const Var source = instance[flow.source];
  // An argument that is null has no Var.
  if ((flow.source != none && source == none) || (flow.target != none && target == none)) return;
  const bool cold = instance.is_cold(flow);
  switch (flow.kind) {
    case Flow::Kind::New: return graph_.add(target, fresh_node(new_op(id, flow)));
    case Flow::Kind::Shared: return graph_.add(target, graph_.shared_node(*flow.objects));
    case Flow::Kind::Clone:
      return add_call(new_op(id, flow), llvm::ArrayRef<Var>(source).copy(solution_.memory), target, none);
    case Flow::Kind::Copy: return graph_.copy(target, source);
    case Flow::Kind::Cast:
      if (instance.body->function && (*instance.body->function)[flow.value].op == ir::Op::CheckCast) {
        graph_.set_cast_type(target, *flow.type);
      }
      return graph_.cast(target, source, *flow.type);
    case Flow::Kind::Reject: return graph_.reject(target, source, *flow.type);
    case Flow::Kind::Load: return graph_.load(target, source, *flow.field);
    case Flow::Kind::Store: return graph_.store(target, {flow.field, source, new_op(id, flow), cold});
    case Flow::Kind::Escape: return escape(source, flow.reason, new_op(id, flow));
    case Flow::Kind::Return:
      if (id == own_instance)
        solution_.sinks.push_back({Step::Kind::Returned, Reason::Returned, false, source, new_op(id, flow)});
      if (instance.result != none) graph_.copy(instance.result, source);
      return;
    case Flow::Kind::Throw:
      if (instance.thrown != none) return graph_.copy(instance.thrown, source);
      return solution_.sinks.push_back({Step::Kind::Thrown, Reason::Thrown, true, source, new_op(id, flow)});
    case Flow::Kind::Call: {
      const auto count = flow.call->arguments.size();
      const llvm::MutableArrayRef<Var> arguments(solution_.memory.Allocate<Var>(count), count);
      llvm::transform(flow.call->arguments, arguments.begin(), [&](Var var) { return instance[var]; });
      return add_call(new_op(id, flow), arguments, target,
                      flow.call->thrown == none ? instance.thrown : instance[flow.call->thrown]);
    }
  }
}

/// What a callee makes and keeps to itself, such as a list's array, gets one node for each receiver.
/// A node for each call would make a long run of calls quadratic.
Solver::FreshKey Solver::fresh_key(OpId op) const {
  const Flow& flow = solution_.flow_of(op);
  const Instance& instance = solution_.instance_of(op);
  const Objects& objects = *flow.objects;
  const bool is_crowded = graph_.node_count() > (goal_ == Goal::Summary ? crowd_in_summary
                                                 : reads_callees()      ? crowd_along_stack
                                                                        : crowd_in_verdicts);
  const bool is_told_apart =
      instance.call == instance.root && !is_crowded && !environment_.types.is_leaf(*objects.type);
  FreshKey key{.maker = is_told_apart ? static_cast<const void*>(&flow) : objects.type,
               .exact = objects.exact,
               .stand_in = objects.stand_in,
               .returned = objects.returned};

  const bool is_site = goal_ == Goal::Verdicts && objects.returned;
  if (is_crowded && !is_site) return key;
  const auto receivers =
      graph_.nodes_of(objects.returned || instance.parameters.empty() ? none : instance.parameters.front());
  if (receivers.empty()) {
    key.root = instance.root;
  } else {
    key.keeper = receivers.front();
  }
  return key;
}

NodeId Solver::fresh_node(OpId op) {
  const NodeId next{graph_.node_count()};
  NodeId node = next;
  if (!solution_.instance_of(op).is_in_place)
    node = shared_fresh_nodes_.try_emplace(fresh_key(op), node).first->second;
  if (node == next) graph_.new_node(Node::Kind::Fresh, *solution_.flow_of(op).objects);
  solution_.made.push_back({op, node});
  return node;
}

void Solver::escape(Var var, Reason reason, OpId op, bool by_proxy) {
  const bool cold = solution_.is_cold(op);
  solution_.sinks.push_back({Step::Kind::Escaped, reason, cold, var, op, by_proxy});
  graph_.raise(var, cold ? Node::State::Exposed : Node::State::Escaped);
}

void Solver::clone(CallState& call) {
  Types& types = environment_.types;
  for (const NodeId id : graph_.nodes_of(call.arguments[0]).drop_front(call.dispatched)) {
    ++call.dispatched;
    const Node original = graph_[id];
    const Class* cast = graph_.cast_type(call.arguments[0]);
    const Class& type =
        cast && !original.exact && classfile::is_subtype(*cast, *original.type) ? *cast : *original.type;
    const auto is_alike = [&](NodeId node) {
      return graph_[node].type == &type && graph_[node].exact == original.exact;
    };
    const auto is_own_copy = [&](const Made& made) { return made.op == call.op && is_alike(made.node); };
    graph_.spend(solution_.made.size() / 16);
    if (llvm::any_of(solution_.made, is_own_copy)) continue;
    const NodeId copy = graph_.new_node(Node::Kind::Fresh, {&type, original.exact});
    solution_.made.push_back({call.op, copy});
    graph_.add(call.result, copy);

    Reason reason = types.escape_at_birth(type);
    if (reason == Reason::None && !graph_[copy].exact && !type.is_array() && types.finalize) {
      want_class(id);
      if (may_be_finalized(environment_, type)) reason = Reason::Finalizer;
    }
    if (reason == Reason::None) continue;
    const Var finalized = graph_.new_vars();
    graph_.add(finalized, copy);
    escape(finalized, reason, call.op);
  }
}

}  // namespace jescape::analysis
