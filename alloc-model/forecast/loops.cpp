// A loop runs turn by turn while it has few turns, or while no test can leave it. That keeps sizes and counts
// exact. Otherwise its state is widened until it holds for all further turns.
//
// Whether C2 unrolls the loop is known only at its end, so what varies from turn to turn is marked with the
// loop's scope, and what that obstructs is recorded on condition that the scope does not dissolve.
#include "alloc-model/forecast/interpreter.h"

namespace jescape::alloc_model::c2 {
namespace {

using ir::BlockId;
using ir::ValueId;

constexpr unsigned most_turns = 24, most_initializer_turns = 1024;
constexpr unsigned most_passes = 8, deepest_nest = 32;

/// C2 unrolls up to 3 turns whatever they hold, and more up to a size (opto/loopTransform.cpp). The size is
/// in our estimate of code bytes, and set so that 16 turns of a sum over an array fit, and 32 do not.
constexpr unsigned always_unrolled = 3, unrolled_bytes = 1100, turn_overhead_bytes = 10;

llvm::MutableArrayRef<Value> incoming_phis(Frame& frame, BlockId header) {
  const ValueId begin = frame.function->blocks[header].begin;
  ValueId end = begin;
  while ((*frame.function)[end].op == ir::Op::Phi) ++end;
  return llvm::MutableArrayRef(frame.incoming).slice(begin, end - begin);
}

}  // namespace

void Interpreter::note_exit_test(const ir::Instruction& at, Relation relation, ValueId left, ValueId right) {
  if (!loop_ || loop_->frame != frame_ || loop_->turns_left) return;
  const ir::Function& function = *frame_->function;
  const llvm::ArrayRef<BlockId> targets = function.blocks[at.block].successors;
  const auto leaves = [&](BlockId target) { return target > loop_->end || target < loop_->header; };
  if (leaves(targets[0]) == leaves(targets[1]) || !may_enter(targets[0]) || !may_enter(targets[1])) return;
  if (leaves(targets[0])) relation = negated(relation);
  if (right != none && counter_step(function, loop_->header, left) == 0) {
    std::swap(left, right);
    relation = mirrored(relation);
  }
  const std::int64_t step = counter_step(function, loop_->header, left);
  const Value counter = value_of(left), limit = right != none ? value_of(right) : Value::constant(0);
  const auto one = passes(counter.range.low, step, relation, limit.range.high);
  const auto other = passes(counter.range.high, step, relation, limit.range.low);
  if (!one || !other) return;
  loop_->turns_left = Range::of(*one).hull(Range::of(*other));
  if (loop_->turns == 0) loop_->counter_is_folded = counter.folded && limit.folded;
}

void Interpreter::leave_loops(BlockId target) {
  for (Loop* loop = loop_; loop && loop->frame == frame_; loop = loop->outer) {
    if (target >= loop->header && target <= loop->end) return;
    ++loop->exits;
    if (target == none) continue;
    for (auto [result, id] : llvm::zip(loop->results, frame_->facts->blocks[loop->header].loop_results))
      lattice_.join(result, value_of(id), path_.fork);
  }
}

void Interpreter::carry(Loop& loop, Value& next, const Value& previous) {
  if (!previous.is_set() || same_contents(next, previous)) return;
  next.depend_on(loop.scope);
  const auto is_box = [&](const Object* object) { return knowledge_->facts(*object->type).is_box; };
  for (const Value* value : {static_cast<const Value*>(&next), &previous})
    for (const Object* object : value->objects())
      if (!is_box(object))
        obstruct(*object, {Obstacle::LoopCarried, trace_.scopes[loop.scope].place}, loop.scope);
}

/// Leaves the path that jumps back, if there is one, waiting at the header.
void Interpreter::run_turn(Loop& loop) {
  Frame& frame = *frame_;
  Path& head = frame.waiting[loop.header];
  const llvm::MutableArrayRef<Value> phis = incoming_phis(frame, loop.header);
  if (head.live) {
    head.rarity = 1;
    loop.phis.assign(phis.begin(), phis.end());
    loop.cells = head.cells;
  } else {
    loop.phis.assign(phis.size(), {});
  }
  loop.cells.resize(next_cell_);
  loop.turns_left.reset();
  spend((loop.end - loop.header) / 8 + next_cell_ / 16);
  run_blocks(loop.header, loop.end);
  if (!head.live) return;

  ++loop.turns;
  loop.repeats = true;
  std::swap(path_, head);
  path_.doubt = loop.doubt;
  const ValueId first_value = frame.function->blocks[loop.header].begin;
  std::erase_if(path_.refinements, [&](const Refinement& known) { return known.id >= first_value; });
  for (auto [next, previous] : llvm::zip(phis, loop.phis)) carry(loop, next, previous);
  for (auto [next, previous] : llvm::zip(path_.cells, loop.cells)) carry(loop, next, previous);
  std::swap(path_, head);
}

bool Interpreter::should_turn_again(const Loop& loop) const {
  const unsigned most = initialized_ ? most_initializer_turns : most_turns;
  if (is_tired() || loop.turns >= most) return false;
  if (!loop.turns_left) return loop.exits == 0;
  return loop.turns_left->high + loop.turns <= (loop.exits == 0 ? most : most_turns);
}

/// Objects that the turn made stand for those of all later turns, so they give way to their summaries.
bool Interpreter::widen(Loop& loop, Value& into, Value next) {
  if (next.object_count == 0) return lattice_.widen(into, next);
  llvm::SmallVector<const Object*, 8> objects;
  for (const Object* object : next.objects()) {
    if (object->first_cell != none && object->first_cell >= loop.cells.size()) object = object->summary;
    if (!llvm::is_contained(objects, object)) objects.push_back(object);
  }
  lattice_.set_objects(next, objects);
  return lattice_.widen(into, next);
}

void Interpreter::run_to_fixpoint(Loop& loop) {
  Path& head = frame_->waiting[loop.header];
  const llvm::MutableArrayRef<Value> phis = incoming_phis(*frame_, loop.header);
  const bool is_counted = loop.exits == 0 && loop.turns_left && loop.turns_left->is_exact();
  const Range times =
      is_counted ? Range::of(std::max<std::int64_t>(loop.turns_left->low - 1, 0)) : Range{0, INT64_MAX};
  const EventId entry = head.last_event;
  const std::vector<Refinement> refinements = head.refinements;
  const std::size_t older_cells = loop.cells.size();
  EventId repeat = entry;
  for (unsigned pass = 0; head.live && pass < most_passes; ++pass) {
    loop.cells.resize(older_cells);
    bool changed = pass == 0;
    for (auto [known, next] : llvm::zip(loop.phis, phis)) changed |= widen(loop, known, next);
    for (auto [known, next] : llvm::zip(loop.cells, head.cells)) changed |= widen(loop, known, next);
    if (!changed) break;
    llvm::copy(loop.phis, phis.begin());
    head.cells = loop.cells;
    head.refinements = refinements;
    head.last_event = repeat = trace_.events.size();
    trace_.events.push_back({.kind = Event::Kind::Repeat, .previous = entry, .amount = times});
    run_turn(loop);
    if (head.live) trace_.events[repeat].other = head.last_event;
  }
  // A loop that nothing leaves is the steady state itself.
  if (head.live && loop.exits == 0 && !initialized_) {
    head.last_event = repeat;
    merge(endless_.path, head);
  }
  head.live = false;
}

void Interpreter::run_loop(BlockId header) {
  Frame& frame = *frame_;
  const BlockFacts& facts = frame.facts->blocks[header];
  Path& head = frame.waiting[header];
  // An irreducible loop may be entered elsewhere than at its header.
  if (llvm::none_of(llvm::ArrayRef(frame.waiting).slice(header, facts.loop_end - header + 1),
                    std::mem_fn(&Path::live)))
    return;
  frame.instruction = frame.function->blocks[header].begin;
  frame.bci = (*frame.function)[frame.instruction].bci;
  Loop loop{.outer = loop_,
            .frame = &frame,
            .depth = loop_ ? loop_->depth + 1 : 1,
            .scope = find_scope(nullptr).first,
            .header = header,
            .end = facts.loop_end,
            .doubt = head.live ? head.doubt : 0,
            .repeats = loop_ && loop_->repeats};
  if (loop.depth > deepest_nest) spend(limit_);
  if (gave_up_at_) {
    for (BlockId id = header; id <= loop.end; ++id) frame.waiting[id].live = false;
    return;
  }
  loop.results.resize(facts.loop_results.size());
  for (const ValueId id : facts.loop_results) frame.values[id] = {};
  const ScopeId outer_scope = std::exchange(scope_, loop.scope);
  const std::uint32_t code_before = code_bytes_;
  loop_ = &loop;

  do run_turn(loop);
  while (head.live && should_turn_again(loop));
  const std::uint32_t size = (code_bytes_ - code_before + turn_overhead_bytes) * loop.turns;
  const bool unrolls =
      !head.live && loop.counter_is_folded && (loop.turns <= always_unrolled || size <= unrolled_bytes);
  if (loop.turns > 0 && !unrolls) trace_.scopes[loop.scope].dissolved = false;
  // Only innermost loops are unrolled before escape analysis.
  if (loop.turns > 0 && loop.outer) trace_.scopes[loop.outer->scope].dissolved = false;
  if (unrolls && code_bytes_ > code_before)
    code_bytes_ = code_before + std::max(size, code_bytes_ - code_before);
  if (head.live) run_to_fixpoint(loop);

  loop_ = loop.outer;
  scope_ = outer_scope;
  for (auto [result, id] : llvm::zip(loop.results, facts.loop_results)) frame.values[id] = result;
}

}  // namespace jescape::alloc_model::c2
