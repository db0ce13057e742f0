// Along a stack: which callees are read in place of their summaries.
//
// A summary serves all callers and all arguments, so it merges and gives up where one caller's object need
// not. A call whose summary loses something therefore waits until all else is done. If it then gets the
// followed objects or a holder of them, its code is read; else its summary is applied. Either is sound, in
// any order. It ends because only so many callees are read.
#include "analysis/environment.h"
#include "analysis/solver/solver.h"

namespace jescape::analysis {
namespace {

constexpr std::size_t max_read_closely = 300;
constexpr std::size_t max_read_briefly = 96;

bool loses_something(const Flow& flow) {
  const bool mixes_fields =
      (flow.kind == Flow::Kind::Load || flow.kind == Flow::Kind::Store) && flow.field == &any_field;
  const bool forgets_class = flow.kind == Flow::Kind::New && !flow.objects->exact;
  return flow.kind == Flow::Kind::Escape || mixes_fields || forgets_class;
}

}  // namespace

std::size_t Solver::max_read_in_place() const {
  return scrutiny_ == Scrutiny::Brief ? max_read_briefly : max_read_closely;
}

bool Solver::has_lost_followed() const {
  return llvm::any_of(graph_.nodes_of(solution_.followed), [&](NodeId node) {
    return graph_[node].kind == Node::Kind::Fresh && graph_[node].state == Node::State::Escaped;
  });
}

void Solver::enter_frame(const CallState& call) {
  Instance instance = instance_for(call, *call_of(call).code, false);
  instance.is_in_place = true;
  instance.parameters = call.arguments;
  if (call_of(call).kind == Call::Kind::Virtual && !instance.body->method->is_static())
    graph_.set_cast_type(call.arguments.front(), *instance.body->method->owner);
  const InstanceId id = solution_.instances.next_id();
  add_instance(instance);
  if (instance.body->followed != none)
    graph_.copy(solution_.followed, solution_.instances[id][instance.body->followed]);
}

bool Solver::postpone(BindingId id, const Body& summary) {
  if (!reads_callees()) return false;
  const ir::Function* code = environment_.functions.of(*bindings_[id].method);
  if ((code && code->is_outline) || read_in_place_.size() >= max_read_in_place() ||
      llvm::none_of(summary.flows, loses_something) || std::exchange(bindings_[id].was_postponed, true)) {
    return false;
  }
  postponed_.push_back(id);
  return true;
}

/// Summaries go one at a time, as each may bring the followed objects to the next. False if none waits.
bool Solver::resume_postponed() {
  if (postponed_.empty()) return false;
  holders_->update();
  llvm::SmallVector<BindingId, 8> with_holder;
  std::erase_if(postponed_, [&](BindingId id) {
    const Binding& binding = bindings_[id];
    const auto arguments = calls_[binding.call].arguments.drop_front(binding.receiver != none);
    if (read_in_place_.size() + with_holder.size() >= max_read_in_place() ||
        !(holders_->are_in(binding.receiver) ||
          llvm::any_of(arguments, [&](Var var) { return holders_->are_in(var); })))
      return false;
    with_holder.push_back(id);
    return true;
  });
  for (const BindingId id : with_holder) read_in_place(bindings_[id]);
  if (with_holder.empty()) {
    binding_queue_.push_back(postponed_.front());
    postponed_.erase(postponed_.begin());
  }
  return true;
}

/// A recursive call joins the instance that it lies under.
void Solver::read_in_place(Binding& binding) {
  binding.state = Binding::State::Applied;
  const CallState call = calls_[binding.call];
  const auto arguments = arguments_of(binding);
  SummaryKey key{binding.method, binding.bound};
  if (!key.bound)
    key.constants = call_of(call).constants.masked(
        environment_.tested_parameters(*environment_.functions.of(*key.method)));
  for (OpId above = call.op; above != none; above = solution_.instance_of(above).call) {
    const auto read = read_in_place_.find(solution_.ops[above].instance);
    if (read != read_in_place_.end() && read->second == key)
      return connect(solution_.instances[read->first], call, arguments);
  }
  Instance instance = instance_for(call, body_of(key, Goal::Summary), binding.is_guess);
  instance.is_in_place = true;
  instance.parameters = new_var_list(arguments.size());
  // Its objects may be known only as what a merged node holds, and a clone of any Object has a finalizer.
  if (!key.method->is_static()) graph_.set_cast_type(instance.parameters.front(), *key.method->owner);
  instance.result = graph_.new_vars();
  instance.thrown = graph_.new_vars();
  read_in_place_[solution_.instances.next_id()] = key;
  add_instance(instance);
  connect(instance, call, arguments);
}

}  // namespace jescape::analysis
