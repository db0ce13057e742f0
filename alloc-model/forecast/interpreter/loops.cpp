#include "alloc-model/forecast/interpreter/loops.h"

namespace jescape::alloc_model::forecasting {
namespace {

using ir::BlockId;
using ir::ValueId;

constexpr unsigned most_passes = 8, deepest_nest = 32, blocks_per_step = 8;

llvm::MutableArrayRef<Value> incoming_phis(Frame& frame, BlockId header) {
  const ValueId begin = frame.function->blocks[header].begin;
  ValueId end = begin;
  while ((*frame.function)[end].op == ir::Op::Phi) ++end;
  return {&frame.incoming[begin], end - begin};
}

}  // namespace

void Loops::note_test(Comparison comparison) {
  Loop* loop = run_.cursor.own_loop();
  if (!loop || loop->turns_left) return;
  const ir::Function& function = *loop->frame->function;
  const llvm::ArrayRef<BlockId> targets = loop->frame->current_block().successors;
  if (loop->contains(targets[0]) == loop->contains(targets[1]) || !run_.cursor.may_enter(targets[0]) ||
      !run_.cursor.may_enter(targets[1]))
    return;
  Relation goes_on = loop->contains(targets[0]) ? comparison.taken_if : negated(comparison.taken_if);
  if (comparison.right != none && counter_step(function, loop->header, comparison.left) == 0) {
    std::swap(comparison.left, comparison.right);
    goes_on = mirrored(goes_on);
  }
  const std::int64_t step = counter_step(function, loop->header, comparison.left);
  const Value counter = run_.value_of(comparison.left);
  const Value limit = comparison.right != none ? run_.value_of(comparison.right) : Value::constant(0);
  const auto one = passes(counter.range.low, step, goes_on, limit.range.high);
  const auto other = passes(counter.range.high, step, goes_on, limit.range.low);
  if (!one || !other) return;
  loop->turns_left = Range::of(*one).hull(Range::of(*other));
  if (loop->turns == 0) loop->counter_is_folded = counter.folded && limit.folded;
}

bool Loops::is_at_exit_test() const {
  const Loop* loop = run_.cursor.own_loop();
  if (!loop) return false;
  const llvm::ArrayRef<BlockId> targets = loop->frame->current_block().successors;
  return (loop->frame->block == loop->header || llvm::is_contained(targets, loop->header)) &&
         *llvm::max_element(targets) > loop->end;
}

// Compilers and libraries turn `while` into `if` and `do`. The `if` then compares the counter's first value,
// or asks the range that was just made whether it is empty.
bool Loops::is_at_entry_test() const {
  const Frame& frame = run_.cursor.frame();
  const ir::Function& function = *frame.function;
  const llvm::ArrayRef<ValueId> tested = function.operands(frame.current());
  const ir::Instruction& first = function[tested.front()];
  const bool asks_temporary = (first.op == ir::Op::Invoke || first.op == ir::Op::GetField) &&
                              first.operand_count == 1 && first.type == ir::Type::Int &&
                              run_.operand(first, 0).has_fresh_object();
  return llvm::any_of(frame.current_block().successors, [&](BlockId next) {
    if (!function.blocks[next].is_loop_header && function.blocks[next].successors.size() == 1)
      next = function.blocks[next].successors.front();
    if (next <= frame.block || !function.blocks[next].is_loop_header) return false;
    for (ValueId phi = function.blocks[next].begin; function[phi].op == ir::Op::Phi; ++phi)
      if (counter_step(function, next, phi) != 0 &&
          llvm::is_contained(tested, function.operands(phi).front()))
        return true;
    return asks_temporary;
  });
}

void Loops::leave_for(BlockId target) {
  const Frame& frame = run_.cursor.frame();
  for (Loop* loop = run_.cursor.loop; loop && loop->frame == &frame && !loop->contains(target);
       loop = loop->outer) {
    ++loop->exits;
    run_.trace.scopes[loop->scope].exits |= run_.path.fork;
    if (target == none) continue;
    for (auto [result, id] : llvm::zip(loop->results, frame.facts->blocks[loop->header].loop_results))
      run_.lattice.join(result, run_.value_of(id), run_.path.fork);
  }
}

/// Leaves the path that jumps back, if there is one, waiting at the header.
void Loops::run_turn(Loop& loop, Body body) {
  Frame& frame = *loop.frame;
  Path &head = frame.waiting[loop.header], &path = run_.path;
  const llvm::MutableArrayRef<Value> phis = incoming_phis(frame, loop.header);
  if (head.live) {
    head.rarity = 1;
    loop.phis.assign(phis.begin(), phis.end());
    loop.cells = head.cells;
  } else {
    loop.phis.assign(phis.size(), {});
  }
  loop.cells.resize(heap_.cell_count());
  loop.turns_left.reset();
  loop.traps = c2_.code.traps();
  run_.budget.spend((loop.end - loop.header) / blocks_per_step + heap_.cell_count() / joined_cells_per_step);
  body();
  if (!head.live) return;

  ++loop.turns;
  loop.repeats = true;
  path.swap(head);
  path.doubt = loop.doubt;
  const ValueId first_value = frame.function->blocks[loop.header].begin;
  std::erase_if(path.refinements, [&](const Refinement& known) { return known.id >= first_value; });
  for (auto [next, previous] : llvm::zip(phis, loop.phis)) c2_.merges.carry(loop, next, previous);
  for_each_difference(path.cells, loop.cells, [&](std::size_t index) {
    c2_.merges.carry(loop, path.cells[index], loop.cells[index]);
  });
  path.swap(head);
}

/// Objects that the turn made stand for those of all later turns, so they give way to their summaries.
bool Loops::widen(const Loop& loop, Value& into, Value next) {
  if (next.object_count == 0) return run_.lattice.widen(into, next);
  llvm::SmallVector<const Object*, 8> objects;
  for (const Object* object : next.objects()) {
    const bool is_of_turn = object->first_cell != none && object->first_cell >= loop.cells.size();
    add_once(objects, is_of_turn ? object->summary : object);
  }
  run_.lattice.set_objects(next, objects);
  return run_.lattice.widen(into, next);
}

void Loops::run_to_fixpoint(Loop& loop, Body body) {
  Path& head = loop.frame->waiting[loop.header];
  const llvm::MutableArrayRef<Value> phis = incoming_phis(*loop.frame, loop.header);
  const bool is_counted = loop.exits == 0 && loop.turns_left && loop.turns_left->is_exact();
  const Range times =
      is_counted ? Range::of(std::max<std::int64_t>(loop.turns_left->low - 1, 0)) : Range{0, INT64_MAX};
  run_.trace.scopes[loop.scope].is_open_ended |= !is_counted;
  const EventId entry = head.last_event;
  const std::vector<Refinement> refinements = head.refinements;
  const std::size_t older_cells = loop.cells.size();
  EventId repeat = entry;
  for (unsigned pass = 0; head.live && pass < most_passes; ++pass) {
    loop.cells.resize(older_cells);
    bool changed = pass == 0;
    for (auto [known, next] : llvm::zip(loop.phis, phis)) changed |= widen(loop, known, next);
    for_each_difference(loop.cells, head.cells, [&](std::size_t index) {
      changed |= widen(loop, loop.cells[index], head.cells[index]);
    });
    if (!changed) break;
    llvm::copy(loop.phis, phis.begin());
    head.cells = loop.cells;
    head.refinements = refinements;
    head.last_event = repeat =
        run_.trace.events.add({.kind = Event::Kind::Repeat, .previous = entry, .amount = times});
    run_turn(loop, body);
    if (head.live) run_.trace.events[repeat].other = head.last_event;
  }
  // A loop that nothing leaves is the steady state itself.
  if (head.live && loop.exits == 0 && !run_.job.is_initializer()) {
    head.last_event = repeat;
    run_.paths.merge(endless_, head);
  }
  head.live = false;
}

void Loops::run(BlockId header, Body body) {
  Cursor& cursor = run_.cursor;
  Frame& frame = cursor.frame();
  const BlockFacts& facts = frame.facts->blocks[header];
  Path& head = frame.waiting[header];
  // An irreducible loop may be entered elsewhere than at its header.
  const llvm::MutableArrayRef<Path> entries(&head, facts.loop_end - header + 1);
  if (llvm::none_of(entries, std::mem_fn(&Path::live))) return;
  frame.move_to(frame.function->blocks[header].begin);
  Loop loop{.outer = cursor.loop,
            .frame = &frame,
            .depth = cursor.loop ? cursor.loop->depth + 1 : 1,
            .scope = run_.recorder.find_scope(nullptr).first,
            .header = header,
            .end = facts.loop_end,
            .doubt = head.live ? head.doubt : DoubtId::None,
            .repeats = !cursor.is_first_turn()};
  if (loop.depth > deepest_nest) run_.budget.give_up(run_.here());
  if (run_.budget.gave_up_at()) {
    for (Path& entry : entries) entry.live = false;
    return;
  }
  loop.results.resize(facts.loop_results.size());
  for (const ValueId id : facts.loop_results) frame.values[id] = {};
  const ScopeId outer_scope = std::exchange(cursor.scope, loop.scope);
  const std::uint32_t code_before = c2_.code.bytes();
  cursor.loop = &loop;

  do run_turn(loop, body);
  while (head.live && run_.budget.allows_turn(loop));
  c2_.inliner.review(loop, !head.live, code_before);
  if (head.live) run_to_fixpoint(loop, body);

  cursor.loop = loop.outer;
  cursor.scope = outer_scope;
  for (auto [result, id] : llvm::zip(loop.results, facts.loop_results)) frame.values[id] = result;
}

}  // namespace jescape::alloc_model::forecasting
