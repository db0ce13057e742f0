#include "alloc-model/forecast/interpreter/conditions.h"

#include "alloc-model/forecast/jdk/classes.h"
#include "classfile/hierarchy.h"
#include "classfile/opcodes.h"

namespace jescape::alloc_model::forecasting {
namespace {

namespace op = classfile::opcode;

Comparison comparison_at(const ir::Function& function, const ir::Instruction& at) {
  llvm::ArrayRef<ir::ValueId> ids = function.operands(at);
  const ir::Instruction& first = function[ids.front()];
  const bool of_longs = ids.size() == 1 && first.op == ir::Op::Arithmetic && first.opcode == op::lcmp &&
                        first.block == at.block;
  if (of_longs) ids = function.operands(first);
  return {ids.front(), static_cast<Relation>((at.opcode - op::ifeq) % 6), ids.size() > 1 ? ids.back() : none,
          of_longs};
}

/// Whether the block only returns an object that a static holds, or that one of its methods gives.
bool returns_constant(const ir::Function& function, ir::BlockId id) {
  const ir::Block& block = function.blocks[id];
  const ir::Instruction& last = function[block.terminator()];
  if (last.op != ir::Op::Return || last.operand_count == 0) return false;
  const auto is_static = [&](ir::ValueId value) { return function[value].op == ir::Op::GetStatic; };
  return function[function.operands(last).front()].type == ir::Type::Reference &&
         llvm::all_of(function.instructions_of(block).drop_back(), [&](const ir::Instruction& at) {
           return at.op == ir::Op::GetStatic || (at.op == ir::Op::Invoke && at.operand_count == 1 &&
                                                 is_static(function.operands(at).front()));
         });
}

/// As in `if (end <= Integer.MIN_VALUE) return EMPTY`. A value that has a meaning is tested with `==`.
bool is_overflow_guard(const Frame& frame, std::size_t side, Relation relation, const Value& limit) {
  const bool is_least = limit.range == Range::of(INT32_MIN) || limit.range == Range::of(INT64_MIN);
  return is_least && limit.folded && relation == Relation::LessOrEqual &&
         returns_constant(*frame.function, frame.current_block().successors[side]);
}

void refine(Side& side, ir::ValueId id, Value value, Range range) {
  if (id == none || range == value.range || range.is_empty()) return;
  value.range = range;
  side.refinements.push_back({id, value});
}

}  // namespace

void Conditions::apply_odds(Test& test, const Branch& branch) {
  const Odds odds = profile_.odds(branch);
  test.rests_on_state = odds.rests_on_state;
  if (odds.guarded_side) test.sides[*odds.guarded_side].is_guarded = true;
  test.is_lopsided = test.has_guard() || (branch.left.bound() && !branch.right.may_be_object());
  if (odds.if_equal != Odds::Frequency::Usual) c2_.code.pass_trap();
  if (odds.untaken_side && run_.rare_paths.skip_unseen_path()) {
    test.sides[*odds.untaken_side].possible = false;
    c2_.code.pass_trap();
    return;
  }
  if (!branch.equal_side) return;
  const std::size_t equal = *branch.equal_side;
  test.sides[equal].rarity = odds.rarity;
  if (odds.if_equal == Odds::Frequency::Rare && run_.rare_paths.skip_rare_path())
    test.sides[equal].possible = false;
  if (odds.if_equal == Odds::Frequency::WarmUp) {
    test.sides[1 - equal].possible = false;
    run_.cursor.frame().warm_up = branch.frame.current_block().successors[equal];
  }
}

Test Conditions::test_numbers(const ir::Instruction& at) {
  const Frame& frame = run_.cursor.frame();
  const Comparison comparison = comparison_at(*frame.function, at);
  const Value left = run_.value_of(comparison.left);
  const Value right = comparison.right != none ? run_.value_of(comparison.right) : Value::constant(0);
  Test test{.taint = static_cast<Taint>(left.taint | right.taint),
            .folded = left.folded && right.folded,
            .comparison = comparison};
  if (left.range.is_exact() && right.range.is_exact()) {
    test.sides[restrict(left.range, comparison.taken_if, right.range).is_empty() ? 0 : 1].possible = false;
    return test;
  }
  Branch branch{frame, left, right, std::nullopt, comparison.of_longs};
  for (const std::size_t index : {0, 1}) {
    const Relation relation = index == 0 ? comparison.taken_if : negated(comparison.taken_if);
    const Range narrowed = restrict(left.range, relation, right.range);
    Side& side = test.sides[index];
    side.possible = !narrowed.is_empty();
    refine(side, comparison.left, left, narrowed);
    refine(side, comparison.right, right, restrict(right.range, mirrored(relation), left.range));
    if (relation == Relation::Equal) branch.equal_side = index;
    if (side.possible && is_overflow_guard(frame, index, relation, right) &&
        run_.rare_paths.skip_rare_path()) {
      side.possible = false;
      c2_.code.pass_trap();
    }
  }
  if (test.sides[0].possible && test.sides[1].possible) apply_odds(test, branch);
  return test;
}

Test Conditions::test_references(const ir::Instruction& at) {
  const Frame& frame = run_.cursor.frame();
  const Value left = run_.operand(at, 0), right = at.operand_count > 1 ? run_.operand(at, 1) : Value::null();
  const Truth identical = are_identical(left, right);
  Test test{.taint = static_cast<Taint>(left.taint | right.taint),
            .folded = left.folded && identical != Truth::Unknown};
  const std::size_t equal_side = at.opcode == op::if_acmpeq || at.opcode == op::ifnull ? 0 : 1;
  Side &equal = test.sides[equal_side], &different = test.sides[1 - equal_side];
  equal.possible = identical != Truth::False;
  different.possible = identical != Truth::True;
  if (equal.possible) apply_odds(test, {frame, left, right, equal_side});

  if (right.may_be_object()) {
    c2_.merges.compare(left, right);
    c2_.merges.compare(right, left);
  } else if (equal.possible && different.possible) {
    c2_.merges.test_for_null(left);
    c2_.replacement.check_null(left);
    const ir::ValueId id = frame.function->operands(at).front();
    Value present = left;
    present.may_be_null = false;
    different.refinements.push_back({id, present});
    equal.refinements.push_back({id, Value::null()});
  }
  return test;
}

Value Conditions::cast(const Value& value, const Class& type) {
  Value result = value;
  llvm::SmallVector<const Object*, 8> objects(value.objects());
  llvm::erase_if(objects, [&](const Object* object) {
    return !object->is_guess && !classfile::may_be_instance(*object->type, type);
  });
  run_.lattice.set_objects(result, objects);
  // C2 compiles a loop before it learns what each turn reads, and keeps the trap for null.
  if (value.bound() && (run_.cursor.loop || !classfile::is_subtype(*value.bound(), type)))
    c2_.code.pass_trap();
  if (const Class* bound = value.bound(); bound && !classfile::is_subtype(*bound, type)) {
    c2_.code.pass_safepoint();
    // Of a class and an interface that it need not implement, the one that will be called is kept.
    if (!jdk::hides_missing_class(*bound, type))
      result.referents.bound = classfile::may_overlap(*bound, type) ? &type : nullptr;
  }
  return result.may_be_object() || result.may_be_null ? result : run_.contradict();
}

Value Conditions::instance_of(const Value& value, const Class& type) {
  bool may_pass = false, may_fail = false;
  for (const Object* object : value.objects()) {
    may_pass |= object->is_guess || classfile::may_be_instance(*object->type, type);
    may_fail |= !classfile::is_subtype(*object->type, type);
  }
  if (const Class* bound = value.bound()) {
    may_pass |= classfile::may_overlap(*bound, type);
    may_fail |= !classfile::is_subtype(*bound, type);
  }
  if (may_pass && may_fail) c2_.merges.use(value, Use::ClassTest);
  Value result = Value::number({may_pass && !may_fail && !value.may_be_null, may_pass}, value.taint);
  result.folded = result.range.is_exact() && value.folded;
  return result;
}

}  // namespace jescape::alloc_model::forecasting
