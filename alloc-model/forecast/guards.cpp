#include "alloc-model/forecast/guards.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

#include "classfile/opcodes.h"
#include "ir/linker.h"

namespace jescape::alloc_model::forecasting {
namespace {

namespace op = classfile::opcode;
using ir::Instruction;
using ir::Op;

/// How far an expression is followed back to its fields, and a side into its callees.
constexpr unsigned deepest_operand = 4, deepest_helper = 2;
/// `(count & 7) == 0` picks one call of many; a smaller mask tests flags.
constexpr std::uint64_t least_sampling_period = 8;

bool is_store(const Instruction& at) { return at.op == Op::PutField || at.op == Op::PutStatic; }

const Instruction& first_operand(const ir::Function& function, const Instruction& at) {
  return function[function.operands(at).front()];
}

const Instruction& last_operand(const ir::Function& function, const Instruction& at) {
  return function[function.operands(at).back()];
}

bool asks_for_log_level(llvm::StringRef method) {
  return method.ends_with("Enabled") || method.ends_with("EnabledFor") || method == "isLoggable";
}

/// Such as `++calls % 1000 == 0`.
bool samples_a_counter(const ir::Function& function, const Instruction& test) {
  const Instruction* value = &first_operand(function, test);
  if (value->op == Op::Arithmetic && value->opcode == op::lcmp) value = &first_operand(function, *value);
  if (value->op != Op::Arithmetic) return false;
  const Instruction& by = last_operand(function, *value);
  const auto number = static_cast<std::uint64_t>(by.op == Op::Number ? by.number : 0);
  if (value->opcode == op::irem || value->opcode == op::lrem)
    return by.op != Op::Number || number >= least_sampling_period;
  return (value->opcode == op::iand || value->opcode == op::land) && number + 1 >= least_sampling_period &&
         std::has_single_bit(number + 1);
}

/// Whether code is sure to give what a test looked at a new start.
class Renewal {
 public:
  Renewal(Knowledge& knowledge, const ir::Function& function, const Instruction& test)
      : knowledge_(knowledge), owner_(*function.method->owner) {
    add_fields(function, test, 0);
  }

  bool is_sure(const MethodFacts& facts, ir::BlockId from, ir::BlockId until, unsigned depth = 0) const {
    const ir::Function& function = *facts.function;
    for (ir::BlockId id = from; !fields_.empty() && id < until;
         id = facts.blocks.empty() ? until : facts.blocks[id].rejoins_at) {
      for (ir::ValueId at = function.blocks[id].begin; at < function.blocks[id].end; ++at) {
        if (renews(function, function[at]) || calls_helper_that_renews(function[at], depth)) return true;
      }
    }
    return false;
  }

 private:
  void add_fields(const ir::Function& function, const Instruction& at, unsigned depth) {
    if (at.op == Op::GetField || at.op == Op::GetStatic) fields_.push_back(at.member->name);
    compares_size_ |= at.op == Op::ArrayLength || (at.op == Op::GetField && at.type != ir::Type::Reference);
    if (at.op == Op::Phi || depth == deepest_operand) return;
    for (const ir::ValueId operand : function.operands(at))
      add_fields(function, function[operand], depth + 1);
  }

  bool renews(const ir::Function& function, const Instruction& at) const {
    if (!is_store(at)) return false;
    const Op value = last_operand(function, at).op;
    const bool is_made = value == Op::New || value == Op::NewArray || value == Op::Invoke ||
                         value == Op::CheckCast || value == Op::Phi;
    // A buffer's capacity may stand in a field of its own.
    if (compares_size_ && is_made && at.member->descriptor.starts_with("[")) return true;
    if (!llvm::is_contained(fields_, at.member->name)) return false;
    return last_operand(function, at).type == ir::Type::Reference ? is_made : value == Op::Number;
  }

  bool calls_helper_that_renews(const Instruction& at, unsigned depth) const {
    if (at.op != Op::Invoke || depth == deepest_helper) return false;
    const Method* callee = knowledge_.program.resolve_method(*at.member);
    if (!callee || callee->is_constructor() || !classfile::is_subtype(owner_, *callee->owner)) return false;
    const MethodFacts& facts = knowledge_.facts(*callee);
    return facts.function && !facts.too_complex && is_sure(facts, ir::BlockId{}, none, depth + 1);
  }

  Knowledge& knowledge_;
  const Class& owner_;
  bool compares_size_ = false;
  llvm::SmallVector<llvm::StringRef, 4> fields_;
};

/// The side of an `if` without an `else` that does the extra work.
std::optional<std::size_t> optional_side(const Frame& frame) {
  const llvm::ArrayRef<ir::BlockId> sides = frame.current_block().successors;
  const ir::BlockId rejoin = frame.facts->blocks[frame.block].rejoins_at;
  if (sides[0] != rejoin && sides[1] != rejoin) return std::nullopt;
  return sides[0] == rejoin ? 1 : 0;
}

}  // namespace

/// A static object, or code that is not in sight, answers.
bool Guards::is_told_from_outside(const Frame& frame, const Instruction& call) {
  const ir::Function& function = *frame.function;
  const ir::Link link = ir::link(knowledge_.program, *frame.method, call);
  if (link.kind == ir::Link::Kind::Broken) return true;
  if (is_jdk(link.named)) return false;
  if (call.operand_count == 0 || first_operand(function, call).op == Op::GetStatic) return true;
  return link.method->is_abstract() && in_sight_.targets(link.named, *link.method).methods.empty();
}

Guards::TestFacts Guards::find_facts(const Frame& frame, const ir::Block& block) {
  const ir::Function& function = *frame.function;
  const Instruction& test = function[block.terminator()];
  TestFacts facts;
  if (test.op != Op::If) return facts;
  const Instruction& tested = first_operand(function, test);
  if (tested.op == Op::Invoke && tested.member->descriptor.ends_with(")Z") && test.operand_count == 1) {
    const std::uint8_t if_true = test.opcode == op::ifeq ? 1 : 0;
    if (asks_for_log_level(tested.member->name)) facts.when_enabled = if_true;
    if (is_told_from_outside(frame, tested)) facts.when_told_from_outside = if_true;
  }
  const Renewal renewal(knowledge_, function, test);
  const ir::BlockId rejoin = frame.facts->blocks[test.block].rejoins_at;
  const auto renews = [&](std::size_t side) {
    return block.successors[side] > test.block &&
           renewal.is_sure(*frame.facts, block.successors[side], rejoin);
  };
  if (const bool first = renews(0); first != renews(1)) facts.renewing = first ? 0 : 1;
  return facts;
}

const Guards::TestFacts& Guards::facts_of(const Frame& frame) {
  const TestFacts* all = tests_.get_or_make(frame.method->id, [&] {
    const auto made = knowledge_.arena.make_array<TestFacts>(frame.function->blocks.size());
    for (auto [facts, block] : llvm::zip(made, frame.function->blocks)) facts = find_facts(frame, block);
    return made.data();
  });
  return all[&frame.current_block() - &*frame.function->blocks.begin()];
}

/// Its class only sets it up, or sets it to what it is told; it does not keep track of anything in it.
bool Guards::is_setting(const Field& field) {
  if (is_jdk(*field.owner)) return field.is_static() || field.descriptor == "Z";
  if (field.is_final()) return true;
  return *settings_.get_or_make(field.id, [&] {
    // `enable()` alone leaves a flag a setting.
    llvm::SmallVector<std::int64_t, 2> constants;
    bool is_computed = false;
    for (const Method& method : field.owner->methods) {
      const ir::Function* function = method.name.starts_with("<") ? nullptr : knowledge_.functions.of(method);
      if (!function || function->is_outline) continue;
      for (const Instruction& at : function->instructions) {
        if (!is_store(at) || at.member->name != field.name) continue;
        const Instruction& value = last_operand(*function, at);
        if (value.op == Op::Number) add_once(constants, value.number);
        is_computed |= value.op != Op::Number && value.op != Op::Parameter;
      }
    }
    return knowledge_.arena.make<bool>(!is_computed && constants.size() < 2);
  });
}

std::optional<std::size_t> Guards::side_of_setting(const Branch& branch) {
  const Field* field = branch.left.source;
  if (!field || !is_setting(*field)) return std::nullopt;
  if (field->descriptor == "Z")
    return branch.equal_side ? std::optional(1 - *branch.equal_side) : std::nullopt;
  // What a constructor gives an object for life is its data, but for a listener that may be absent.
  const Class* bound = branch.left.bound();
  const bool is_listener = bound && bound->is_interface() && !branch.right.may_be_object();
  const std::optional<std::size_t> optional = optional_side(branch.frame);
  // A hook that replaces the ordinary code, as in `return hook == null ? value : hook.apply(value)`.
  if (is_listener && !optional && field->is_static() && !field->is_final()) return 1 - *branch.equal_side;
  const bool is_level = branch.right.folded && (field->is_static() || !field->is_final());
  return is_listener || is_level ? optional : std::nullopt;
}

std::optional<std::size_t> Guards::guarded_side(const Branch& branch, bool rests_on_state) {
  const bool sees_state = ((branch.left.taint | branch.right.taint) & from_state) != 0;
  if (!sees_state && (branch.frame.facts->is_jdk || branch.left.is_reference())) return std::nullopt;
  const TestFacts& facts = facts_of(branch.frame);
  if (facts.when_enabled) return facts.when_enabled;
  if (facts.renewing && sees_state) return facts.renewing;
  if (!rests_on_state) return std::nullopt;
  if (facts.when_told_from_outside) return facts.when_told_from_outside;
  if (const std::optional<std::size_t> side = side_of_setting(branch)) return side;
  const bool finds_nothing = branch.left.is_reference() && !branch.right.may_be_object();
  return finds_nothing || samples_a_counter(*branch.frame.function, branch.frame.current())
             ? branch.equal_side
             : std::nullopt;
}

}  // namespace jescape::alloc_model::forecasting
