#include "analysis/verdicts/verdicts.h"

#include "analysis/body/jdk_facts.h"
#include "analysis/environment.h"
#include "analysis/models/lazy_streams.h"
#include "analysis/paths/branches.h"
#include "analysis/paths/leaks.h"
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"

namespace jescape::analysis {
namespace {

using classfile::DynamicCall;

/// The site of an instruction that allocates by itself.
std::optional<Site> own_site(Environment& environment, const ir::Instruction& instruction) {
  Site site;
  if (instruction.op == ir::Op::New || instruction.op == ir::Op::NewArray) {
    site.kind = instruction.op == ir::Op::New ? SiteKind::New : SiteKind::Array;
    site.type = instruction.class_operand;
    return site;
  }
  if (instruction.op != ir::Op::InvokeDynamic) return std::nullopt;
  const DynamicCall& call = *instruction.dynamic;
  if (call.kind == DynamicCall::Kind::Lambda && !call.descriptor.starts_with("()")) {
    site.kind = SiteKind::Lambda;
    site.type = &environment.program.lambda_class(call);
  } else if (call.kind == DynamicCall::Kind::Concat ||
             (call.kind == DynamicCall::Kind::RecordMethod && instruction.type == ir::Type::Reference)) {
    site.kind = call.kind == DynamicCall::Kind::Concat ? SiteKind::Concat : SiteKind::Call;
    site.type = &environment.types.string;
  } else {
    return std::nullopt;
  }
  return site;
}

class Judge {
 public:
  explicit Judge(const Solution& solution)
      : solution_(solution),
        environment_(solution.environment),
        graph_(solution.graph),
        function_(*solution.body().function),
        global_(solution, Verdict::GlobalEscape, !solution.made.empty()),
        argument_(solution, Verdict::ArgEscape, !solution.made.empty()) {
    for (const Made& made : solution.made) made_.emplace_back(solution.root_flow(made.op).value, &made);
    llvm::sort(made_);
    dispatched_.assign(solution.dispatched.begin(), solution.dispatched.end());
    llvm::sort(dispatched_);
  }

  MethodVerdicts run() {
    llvm::SmallVector<Site, 8> sites;
    llvm::SmallVector<Lock, 4> locks;
    for (const ir::ValueId value : function_.instructions.ids()) {
      const ir::Op op = function_[value].op;
      if (function_[value].may_allocate()) {
        if (const auto site = site_at(value)) sites.push_back(*site);
      }
      if (op == ir::Op::MonitorEnter || (op == ir::Op::Invoke && is_synchronized_call(value))) {
        locks.push_back({place_of(function_[value]), is_local(function_.operands(value)[0])});
      }
    }
    for (const ir::Instruction& instruction : function_.unreachable_allocations) {
      if (const auto site = own_site(environment_, instruction))
        sites.emplace_back(*site).place = place_of(instruction);
    }
    const auto by_bytecode = [](const auto& left, const auto& right) {
      return left.place.bci < right.place.bci;
    };
    llvm::sort(sites, by_bytecode);
    llvm::sort(locks, by_bytecode);
    Arena& arena = environment_.arena;
    return {function_.method, arena.copy(sites), arena.copy(locks), arena.copy(deliveries()), graph_.steps()};
  }

 private:
  using MadeAt = std::pair<ir::ValueId, const Made*>;

  Place place_of(const ir::Instruction& instruction) const { return {function_.method, instruction.bci}; }
  Var var_of(ir::ValueId value) const { return solution_.var_of(value); }

  Verdict verdict_of(NodeId node) const {
    if (solution_.exhausted || global_.reaches(node)) return Verdict::GlobalEscape;
    return argument_.reaches(node) ? Verdict::ArgEscape : Verdict::NoEscape;
  }
  Leaks& leaks_of(NodeId node) { return global_.reaches(node) ? global_ : argument_; }
  bool is_warm(NodeId node) const { return global_.is_warm(node) || argument_.is_warm(node); }

  std::optional<Site> site_at(ir::ValueId value) {
    const ir::Instruction& instruction = function_[value];
    if (instruction.type != ir::Type::Reference) return std::nullopt;
    llvm::SmallVector<NodeId, 4> nodes;
    for (const auto& [at, made] : std::ranges::equal_range(made_, value, {}, &MadeAt::first)) {
      if (graph_.holds(var_of(value), made->node)) nodes.push_back(made->node);
    }
    std::optional<Site> site = own_site(environment_, instruction);
    if (!site && (nodes.empty() || instruction.op != ir::Op::Invoke)) return std::nullopt;
    if (!site) {
      add_made_by_streams(solution_, value, nodes);
      site = call_site(instruction, nodes);
    }
    site->place = place_of(instruction);
    site->loop_depth = function_.blocks[instruction.block].loop_depth;
    if (site->kind == SiteKind::Array) {
      const ir::Instruction& length = function_[function_.operands(instruction)[0]];
      if (length.op == ir::Op::Number && length.number >= 0) site->array_length = length.number;
    }
    if (solution_.exhausted || nodes.empty())
      return give_up(*site, solution_.exhausted ? Reason::Budget : Reason::Reflection);
    const auto severity = [&](NodeId node) { return std::pair(verdict_of(node), is_warm(node)); };
    const NodeId worst = *std::ranges::max_element(nodes, {}, severity);
    site->verdict = verdict_of(worst);
    // The callee may also have made an object out of our sight, or have published one and read it back.
    const auto may_be_recent = [&](NodeId node) {
      return graph_[node].may_be_recent || (graph_[node].kind == Node::Kind::Loaded && global_.reaches(node));
    };
    const bool may_be_shared =
        site->kind == SiteKind::Call && llvm::any_of(graph_.nodes_of(var_of(value)), may_be_recent);
    if (may_be_shared && site->verdict != Verdict::GlobalEscape) return give_up(*site, Reason::SharedObject);
    if (site->verdict == Verdict::NoEscape) return site;
    site->reason = leaks_of(worst).reason(worst);
    site->trace = trace_of(worst, value);
    site->guess = site->trace->guess;
    // The objects of one call may differ, and the extent has to hold for them all.
    if (may_be_shared && !function_.blocks[instruction.block].never_returns) {
      site->extent = Extent::EveryPath;
      return site;
    }
    llvm::erase_if(nodes, [&](NodeId node) { return !is_warm(node); });
    set_extent(*site, nodes, instruction.block);
    return site;
  }

  Site call_site(const ir::Instruction& instruction, llvm::ArrayRef<NodeId> nodes) const {
    Site site;
    site.kind = jdk::is_boxing(*instruction.member) ? SiteKind::Box : SiteKind::Call;
    site.type = graph_[nodes[0]].type;
    const auto has_that_type = [&](NodeId node) {
      return graph_[node].type == site.type && !graph_[node].stand_in;
    };
    site.type_is_exact =
        llvm::all_of(nodes, [&](NodeId node) { return has_that_type(node) && graph_[node].exact; });
    const bool is_array_copy = site.type->is_array() && llvm::all_of(nodes, has_that_type);
    if (!site.type_is_exact && !is_array_copy) {
      site.type = environment_.program.type_of(classfile::return_type(instruction.member->descriptor));
    }
    return site;
  }

  Site give_up(Site site, Reason reason) const {
    site.verdict = Verdict::GlobalEscape;
    site.reason = reason;
    site.extent = Extent::EveryPath;
    site.trace =
        make_trace(environment_.arena, {.kind = Step::Kind::Escaped, .reason = reason, .place = site.place});
    return site;
  }

  /// A path that starts inside another object is hard to follow without the store that put it there.
  const Trace* trace_of(NodeId node, ir::ValueId made_at) {
    Leaks& leaks = leaks_of(node);
    const Trace* trace = leaks.trace(node);
    const Store* store = leaks.store_before(node);
    if (!store || solution_.root_flow(store->op).value == made_at) return trace;
    return join_traces(environment_.arena, Trace::Kind::Detour, solution_.trace_of(*store, node), trace);
  }

  void set_extent(Site& site, llvm::ArrayRef<NodeId> warm_nodes, ir::BlockId block) {
    site.extent = Extent::ThrowOnly;
    if (warm_nodes.empty() || function_.blocks[block].never_returns) return;
    if (!branches_) branches_.emplace(solution_, [&](NodeId holder) { return is_warm(holder); }, true);
    site.extent = Extent::EveryPath;
    const Branch* branch = nullptr;
    for (const NodeId node : llvm::reverse(warm_nodes)) {
      branch = branches_->avoiding(node, block);
      if (!branch) return;
    }
    site.extent = Extent::SomePaths;
    site.branch = branch->place;
  }

  llvm::ArrayRef<std::pair<ir::ValueId, bool>> targets_at(ir::ValueId call) const {
    const auto found = std::ranges::equal_range(dispatched_, call, {}, &std::pair<ir::ValueId, bool>::first);
    return {found.begin(), found.end()};
  }

  bool is_synchronized_call(ir::ValueId value) const {
    const ir::Instruction& instruction = function_[value];
    if (instruction.opcode == classfile::opcode::invokestatic || instruction.member->name == "<init>")
      return false;
    const auto targets = targets_at(value);
    if (!targets.empty()) return targets.back().second;
    const Method* method = environment_.program.resolve_method(*instruction.member);
    return method && method->is_synchronized() && !method->is_static();
  }

  bool is_local(ir::ValueId value) const {
    const auto nodes = graph_.nodes_of(var_of(value));
    return !nodes.empty() && llvm::all_of(nodes, [&](NodeId node) {
      return graph_[node].kind == Node::Kind::Fresh && verdict_of(node) == Verdict::NoEscape;
    });
  }

  llvm::SmallVector<Delivery, 8> deliveries() const {
    llvm::SmallVector<Delivery, 8> found;
    for (const auto& [value, made] : made_) {
      if (solution_.is_own(made->op)) continue;
      const Flow& flow = solution_.flow_of(made->op);
      if (flow.kind != Flow::Kind::New) continue;
      const Node& node = graph_[made->node];
      const bool is_whole = solution_.is_followed_whole(made->op);
      const Verdict verdict = is_whole ? verdict_of(made->node) : Verdict::GlobalEscape;
      const Instance& instance = solution_.instance_of(made->op);
      const bool is_only_target =
          instance.call == instance.root && !instance.is_guess && targets_at(value).size() == 1;
      for (const Place origin : flow.objects->origins) {
        if (!origin.method || origin.method->owner->origin != classfile::Origin::Input) continue;
        found.push_back({origin, node.exact && !node.stand_in ? node.type : nullptr,
                         place_of(function_[value]), verdict, is_only_target});
      }
    }
    return found;
  }

  const Solution& solution_;
  Environment& environment_;
  const Graph& graph_;
  const ir::Function& function_;
  Leaks global_;
  Leaks argument_;
  std::optional<Branches> branches_;
  /// Sorted by instruction.
  llvm::SmallVector<MadeAt, 16> made_;
  llvm::SmallVector<std::pair<ir::ValueId, bool>, 16> dispatched_;
};

}  // namespace

MethodVerdicts judge(const Solution& solution) { return Judge(solution).run(); }

}  // namespace jescape::analysis
