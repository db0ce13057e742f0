// Which sides of a test a steady state takes, and what each side learns.
#include "alloc-model/forecast/interpreter.h"
#include "classfile/opcodes.h"

namespace jescape::alloc_model::c2 {
namespace {

namespace op = classfile::opcode;
using ir::BlockId;
using ir::ValueId;

constexpr std::size_t most_refinements = 8;
constexpr std::uint32_t test_bytes = 25;

/// A value with more possibilities than this is not expected to hit one of them.
constexpr std::uint64_t vast = 1U << 16;

bool may_be_cached(const Value& value, const Class& box) {
  return value.bound() ||
         llvm::any_of(value.objects(), [&](const Object* object) { return object->type == &box; });
}

/// In a long-lived concurrent or sorted map, such a key may have been there all along.
bool looks_up_lasting_key(const Frame& frame) {
  const llvm::StringRef owner = frame.method->owner->name;
  return (owner.ends_with("/ConcurrentHashMap") || owner.ends_with("/TreeMap")) &&
         !frame.method->is_static() && frame.function->parameter_count > 2 &&
         !frame.values[0].has_fresh_object() && !frame.values[1].has_fresh_object();
}

void refine(Side& side, ValueId id, Value value, Range range) {
  if (id == none || range == value.range || range.is_empty()) return;
  value.range = range;
  side.refinements.push_back({id, value});
}

}  // namespace

Test Interpreter::test_numbers(const ir::Instruction& at) {
  const ir::Function& function = *frame_->function;
  llvm::ArrayRef<ValueId> ids = function.operands(at);
  const ir::Instruction& first = function[ids.front()];
  const bool on_longs = ids.size() == 1 && first.op == ir::Op::Arithmetic && first.opcode == op::lcmp &&
                        first.block == at.block;
  if (on_longs) ids = function.operands(first);
  const ValueId right_id = ids.size() > 1 ? ids.back() : none;
  const Value left = value_of(ids.front()),
              right = right_id != none ? value_of(right_id) : Value::constant(0);
  const auto taken = static_cast<Relation>((at.opcode - op::ifeq) % 6);
  note_exit_test(at, taken, ids.front(), right_id);

  Test test{.taint = static_cast<Taint>(left.taint | right.taint), .folded = left.folded && right.folded};
  for (auto [side, relation] : llvm::zip(test.sides, std::array{taken, negated(taken)})) {
    const Range narrowed = restrict(left.range, relation, right.range);
    side.possible = !narrowed.is_empty();
    refine(side, ids.front(), left, narrowed);
    refine(side, right_id, right, restrict(right.range, mirrored(relation), left.range));
    if (relation != Relation::Equal || !right.range.is_exact() || !side.possible) continue;
    // The JDK's special cases for one long among all (zero seconds, an inflated decimal) are rare paths.
    if (on_longs && frame_->facts->is_jdk && left.range.width() > vast && skips_rare_paths_ &&
        function.blocks[at.block].loop_depth == 0) {
      side.possible = false;
      skipped_rare_path_ = true;
    }
    if (!frame_->facts->is_jdk && left.range.width() < vast && first.op == ir::Op::Arithmetic)
      side.rarity = std::max<std::int64_t>(left.range.high, 0) + 1;
  }
  return test;
}

Test Interpreter::test_references(const ir::Instruction& at) {
  const ValueId id = frame_->function->operands(at).front();
  const Value left = operand(at, 0), right = at.operand_count > 1 ? operand(at, 1) : Value::null();
  const Truth identical = are_identical(left, right);
  Test test{.taint = static_cast<Taint>(left.taint | right.taint),
            .folded = left.folded && identical != Truth::Unknown};
  const std::size_t equal_side = at.opcode == op::if_acmpeq || at.opcode == op::ifnull ? 0 : 1;
  Side &equal = test.sides[equal_side], &different = test.sides[1 - equal_side];
  equal.possible = identical != Truth::False;
  different.possible = identical != Truth::True;

  if (right.may_be_object()) {
    for (const Value* value : {&left, &right}) {
      use(*value, Use::Read);
      // A box may be the cached one, so its identity is needed.
      for (const Object* object : value->objects())
        if (object->is_fresh() && trace_.nodes[object->node].kind == SiteKind::Box &&
            may_be_cached(value == &left ? right : left, *object->type))
          obstruct(*object, {Obstacle::Merged, here()});
    }
    return test;
  }
  const BlockId if_null = frame_->function->blocks[at.block].successors[equal_side];
  if (frame_->facts->is_jdk && left.source && left.object_count == 0 && equal.possible &&
      initializes(*frame_->function, if_null, *left.source)) {
    different.possible = false;
    frame_->warm_up = if_null;
    return test;
  }
  if (identical != Truth::Unknown) return test;
  for (const Object* object : left.objects()) {
    if (!object->is_fresh()) continue;
    // "An object or null" comes apart if the test follows the merge at once (opto/ifnode.cpp).
    const Node& node = trace_.nodes[object->node];
    const bool is_late = node.tests_at_merge != none && node.tests_at_merge != tests_;
    if (node.kind == SiteKind::Box ? rules().reduce_merges : is_late && !rules().reduce_merges)
      obstruct(*object, {Obstacle::Merged, node.merge.method ? node.merge : here()});
  }
  Value present = left;
  present.may_be_null = false;
  different.refinements.push_back({id, present});
  equal.refinements.push_back({id, Value::null()});
  test.probes_state = (left.taint & from_state) && (!frame_->facts->is_jdk || looks_up_lasting_key(*frame_));
  return test;
}

void Interpreter::begin_fork(Taint taint, bool raises_doubt) {
  ++tests_;
  path_.fork = taint;
  if (raises_doubt) {
    path_.doubt = make_doubt(Doubt::Kind::LongLivedState);
    NestedDoubt& doubt = trace_.doubts.back();
    doubt.needs_two_sides = true;
    doubt.depth = depth_;
    doubt.until = frame_->facts->blocks[frame_->block].rejoins_at;
  }
  copy_path(frame_->fork, path_);
  steps_ += path_.cells.size() / 32;
}

void Interpreter::take_side(const Side& side, BlockId target) {
  path_.rarity = std::max(path_.rarity, side.rarity);
  for (const Refinement& learned : side.refinements) {
    std::erase_if(path_.refinements, [&](const Refinement& known) { return known.id == learned.id; });
    if (path_.refinements.size() == most_refinements) path_.refinements.erase(path_.refinements.begin());
    path_.refinements.push_back(learned);
  }
  jump(target);
}

void Interpreter::branch(const ir::Instruction& at) {
  const Test test = operand(at, 0).is_reference() ? test_references(at) : test_numbers(at);
  const llvm::ArrayRef<BlockId> targets = frame_->function->blocks[at.block].successors;
  if (!test.folded) {
    ++safepoints_;
    if (!loop_ || !loop_->repeats) code_bytes_ += test_bytes;
  }
  const auto is_taken = [&](std::size_t side) {
    return test.sides[side].possible && may_enter(targets[side]);
  };
  if (is_taken(0) && is_taken(1)) {
    // A loop over something long-lived is expected to run.
    const bool is_loop_test = loop_ && loop_->frame == frame_ &&
                              (at.block == loop_->header || llvm::is_contained(targets, loop_->header)) &&
                              std::max(targets[0], targets[1]) > loop_->end;
    const bool raises_doubt = (test.taint == from_state || test.probes_state) && !is_loop_test;
    begin_fork(test.taint, raises_doubt);
    for (const std::size_t side : {0, 1}) {
      if (side == 1) std::swap(path_, frame_->fork);
      if (raises_doubt) record({.kind = Event::Kind::Side});
      take_side(test.sides[side], targets[side]);
    }
  } else if (is_taken(0) || is_taken(1)) {
    const std::size_t side = is_taken(0) ? 0 : 1;
    take_side({.refinements = test.sides[side].refinements}, targets[side]);
  }
}

/// A `switch`, or a `ret` with several places to return to.
void Interpreter::choose(const ir::Instruction& at) {
  const llvm::ArrayRef<BlockId> successors = frame_->function->blocks[at.block].successors;
  const Value key = at.op == ir::Op::Switch ? operand(at, 0) : Value::number(any_int);
  llvm::SmallVector<BlockId, 16> targets;
  for (const auto [index, target] : llvm::enumerate(successors.drop_back()))
    if (at.op != ir::Op::Switch || key.range.contains(Range::of(at.keys[index]))) targets.push_back(target);
  if (targets.size() <= key.range.width()) targets.push_back(successors.back());
  llvm::erase_if(targets, [&](BlockId target) { return !may_enter(target); });
  llvm::sort(targets);
  targets.erase(llvm::unique(targets), targets.end());
  safepoints_ += !key.folded;
  if (targets.size() == 1) return jump(targets.front());

  begin_fork(key.taint, key.taint == from_state);
  for (const BlockId target : targets) {
    if (!spend(1 + frame_->fork.cells.size() / 32)) return;
    copy_path(path_, frame_->fork);
    if (key.taint == from_state) record({.kind = Event::Kind::Side});
    jump(target);
  }
}

}  // namespace jescape::alloc_model::c2
