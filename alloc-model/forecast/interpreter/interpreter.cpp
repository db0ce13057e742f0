#include "alloc-model/forecast/interpreter/interpreter.h"

#include "alloc-model/forecast/jdk/classes.h"

namespace jescape::alloc_model::forecasting {
namespace {

using ir::BlockId;
using ir::Op;
using ir::ValueId;

constexpr std::size_t most_refinements = 8;

bool may_be(const Value& exception, jdk::Trait trait) {
  return llvm::any_of(exception.objects(),
                      [&](const Object* object) { return jdk::inherits(*object->type, trait); });
}

}  // namespace

Value Interpreter::run_method(const Method& method, const MethodFacts& facts, Values arguments,
                              ScopeId scope) {
  Cursor& cursor = run_.cursor;
  Path& path = run_.path;
  Frame& frame = cursor.push(method, facts, arguments);
  c2_.inliner.enter(method, scope);
  const ScopeId outer_scope = std::exchange(cursor.scope, scope);
  const std::uint32_t rarity = std::exchange(path.rarity, 1);
  const DoubtId doubt = path.doubt;
  frame.outer_refinements.swap(path.refinements);
  path.refinements.clear();
  run_block(BlockId::Entry);
  run_blocks(BlockId::Entry + 1, frame.function->blocks.last_id());
  cursor.scope = outer_scope;
  c2_.inliner.leave();
  cursor.pop();

  const auto resume = [&](Outcome& outcome) {
    path.swap(outcome.path);
    path.refinements = frame.outer_refinements;
    path.rarity = rarity;
    path.doubt = doubt;
    return outcome.value;
  };
  if (frame.thrown.path.live && cursor.depth() > 0) raise(resume(frame.thrown));
  return resume(frame.returned);
}

void Interpreter::run_blocks(BlockId first, BlockId last) {
  Frame& frame = run_.cursor.frame();
  for (BlockId id = first; id <= last; ++id) {
    const BlockId loop_end = frame.facts->blocks[id].loop_end;
    if (loop_end != none && !(run_.cursor.own_loop() && run_.cursor.loop->header == id)) {
      loops_.run(id, [&] { run_blocks(id, loop_end); });
      id = loop_end;
    } else if (Path& waiting = frame.waiting[id]; waiting.live) {
      run_.paths.move(run_.path, waiting);
      run_block(id);
    }
  }
}

void Interpreter::run_block(BlockId id) {
  Cursor& cursor = run_.cursor;
  Path& path = run_.path;
  Frame& frame = cursor.frame();
  const ir::Function& function = *frame.function;
  const ir::Block& block = function.blocks[id];
  frame.block = id;
  frame.bci = function[block.begin].bci;
  const auto& doubts = run_.trace.doubts;
  while (doubts[path.doubt].depth == cursor.depth() && doubts[path.doubt].until <= id)
    path.doubt = doubts[path.doubt].outer;
  const Expectation outer_expected = cursor.expected;
  std::optional<std::size_t> outer_handlers;
  if (!block.handlers.empty()) {
    const BlockFacts& facts = frame.facts->blocks[id];
    cursor.expected = std::max(outer_expected, facts.expects);
    if (facts.translates && cursor.expected != Expectation::Nothing)
      cursor.expected = Expectation::JdkException;
    outer_handlers = c2_.handlers.enter();
  }
  const bool was_warming_up =
      std::exchange(cursor.is_warming_up, cursor.is_warming_up || frame.warm_up == id);
  frame.block_start = path.last_event;

  path.live = run_.budget.spend(block.end - block.begin);
  instructions_.execute(block);
  if (frame.warm_up == id) {
    frame.warm_up = none;
    path.last_event = frame.block_start;
  }
  cursor.is_warming_up = was_warming_up;
  if (path.live) {
    frame.move_to(block.terminator());
    terminate(frame.current());
  }
  cursor.expected = outer_expected;
  if (outer_handlers) c2_.handlers.leave(*outer_handlers);
  path.live = false;
}

void Interpreter::terminate(const ir::Instruction& at) {
  Frame& frame = run_.cursor.frame();
  if (at.op == Op::If) return branch(at);
  if (at.op == Op::Throw) return raise(run_.operand(at, 0));
  if (at.op == Op::Return) {
    const Value result = at.operand_count > 0 ? run_.operand(at, 0) : Value();
    if (run_.cursor.depth() == 1) run_.recorder.obstruct(result, Obstacle::Escapes, frame.method);
    loops_.leave_for(none);
    return run_.paths.merge(frame.returned, run_.path, result);
  }
  const llvm::ArrayRef<BlockId> successors = frame.current_block().successors;
  if (at.op == Op::Switch || successors.size() > 1) return choose(at);
  if (run_.cursor.may_enter(successors.front())) jump(successors.front());
}

void Interpreter::jump(BlockId target) {
  Frame& frame = run_.cursor.frame();
  const ir::Function& function = *frame.function;
  const ir::Block& block = function.blocks[target];
  Path& waiting = frame.waiting[target];
  if (run_.cursor.loop) loops_.leave_for(target);
  if (function[block.begin].op == Op::Phi) {
    const auto edge = llvm::lower_bound(block.predecessors, frame.block) - block.predecessors.begin();
    for (ValueId phi = block.begin; function[phi].op == Op::Phi; ++phi) {
      if (!waiting.live) frame.incoming[phi] = {};
      run_.lattice.join(frame.incoming[phi], run_.operand(function[phi], edge),
                        run_.path.fork | (waiting.live ? waiting.fork : 0));
    }
  }
  run_.paths.merge(waiting, run_.path);
}

/// The exception may be how the code works, or a bug that it survives. So a doubt takes the place of its
/// cost.
void Interpreter::doubt_throw() {
  run_.path.last_event = run_.cursor.frame().block_start;
  run_.path.doubt = run_.recorder.record_caught_exception();
}

void Interpreter::raise(const Value& exception) {
  Frame& frame = run_.cursor.frame();
  for (const ir::Handler& handler : frame.current_block().handlers) {
    if (frame.facts->is_jdk || handler.block <= frame.block || !run_.cursor.may_enter(handler.block))
      continue;
    if (handler.caught && conditions_.instance_of(exception, *handler.caught).range.high == 0) continue;
    const Handling handling = frame.facts->blocks[handler.block].handling;
    const bool swallows_all =
        handling != Handling::Throws && handler.caught && jdk::has(*handler.caught, jdk::Trait::CatchAll);
    if (swallows_all && may_be(exception, jdk::Trait::Accident)) break;
    if (handling == Handling::Reports || (swallows_all && !may_be(exception, jdk::Trait::BadInput)))
      doubt_throw();
    const ValueId caught = frame.function->caught_in(handler.block);
    if (!frame.waiting[handler.block].live) frame.incoming[caught] = {};
    run_.lattice.join(frame.incoming[caught], exception);
    return jump(handler.block);
  }
  if (run_.cursor.expected != Expectation::Nothing) run_.paths.merge(frame.thrown, run_.path, exception);
  run_.path.live = false;
}

void Interpreter::begin_fork(Taint taint, bool raises_doubt) {
  Frame& frame = run_.cursor.frame();
  Path& path = run_.path;
  c2_.code.pass_test();
  path.fork = taint;
  if (raises_doubt) {
    path.doubt = run_.recorder.make_doubt(Doubt::Kind::LongLivedState, nullptr, Certainty::Likely);
    NestedDoubt& doubt = run_.trace.doubts[path.doubt];
    doubt.test = path.doubt;
    doubt.depth = run_.cursor.depth();
    doubt.until = frame.facts->blocks[frame.block].rejoins_at;
  }
  run_.paths.copy(frame.fork, path);
  run_.budget.charge(path.cells.size() / copied_cells_per_step);
}

void Interpreter::take_side(const Side& side, BlockId target) {
  std::vector<Refinement>& refinements = run_.path.refinements;
  for (const Refinement& learned : side.refinements) {
    std::erase_if(refinements, [&](const Refinement& known) { return known.id == learned.id; });
    if (refinements.size() == most_refinements) refinements.erase(refinements.begin());
    refinements.push_back(learned);
  }
  jump(target);
}

void Interpreter::branch(const ir::Instruction& at) {
  Frame& frame = run_.cursor.frame();
  const Test test = conditions_.test(at);
  if (test.comparison && run_.cursor.loop) loops_.note_test(*test.comparison);
  if (!test.folded) {
    c2_.code.pass_safepoint();
    c2_.code.emit(code_bytes::test);
  }
  const llvm::ArrayRef<BlockId> targets = frame.current_block().successors;
  const auto is_taken = [&](std::size_t side) {
    return test.sides[side].possible && run_.cursor.may_enter(targets[side]);
  };
  if (test.sides[0].possible && test.sides[1].possible && (test.is_lopsided || is_taken(0) != is_taken(1)))
    c2_.code.pass_trap();
  if (is_taken(0) && is_taken(1)) {
    // A loop over something long-lived is expected to run.
    const bool raises_doubt =
        test.rests_on_state && !loops_.is_at_exit_test() && (test.has_guard() || !loops_.is_at_entry_test());
    begin_fork(test.taint, raises_doubt);
    for (const std::size_t side : {0, 1}) {
      if (side == 1) run_.path.swap(frame.fork);
      if (raises_doubt) run_.recorder.record({.kind = Event::Kind::Side});
      if (raises_doubt && test.sides[side].is_guarded) run_.path.doubt = run_.recorder.make_guard();
      run_.path.rarity = std::max(run_.path.rarity, test.sides[side].rarity);
      take_side(test.sides[side], targets[side]);
    }
  } else if (is_taken(0) || is_taken(1)) {
    const std::size_t side = is_taken(0) ? 0 : 1;
    take_side(test.sides[side], targets[side]);
  }
}

/// A `switch`, or a `ret` with several places to return to.
void Interpreter::choose(const ir::Instruction& at) {
  Frame& frame = run_.cursor.frame();
  const llvm::ArrayRef<BlockId> successors = frame.current_block().successors;
  const Value key = at.op == Op::Switch ? run_.operand(at, 0) : Value::number(any_int);
  llvm::SmallVector<BlockId, 16> targets;
  for (const auto [index, target] : llvm::enumerate(successors.drop_back()))
    if (at.op != Op::Switch || key.range.contains(Range::of(at.keys[index]))) targets.push_back(target);
  if (targets.size() <= key.range.width()) targets.push_back(successors.back());
  llvm::erase_if(targets, [&](BlockId target) { return !run_.cursor.may_enter(target); });
  llvm::sort(targets);
  targets.erase(llvm::unique(targets), targets.end());
  if (!key.folded) c2_.code.pass_safepoint();
  if (targets.size() == 1) return jump(targets.front());

  const bool raises_doubt = conditions_.rests_on_state(key);
  begin_fork(key.taint, raises_doubt);
  for (const BlockId target : targets) {
    if (!run_.budget.spend(1 + frame.fork.cells.size() / copied_cells_per_step)) return;
    run_.paths.copy(run_.path, frame.fork);
    if (raises_doubt) run_.recorder.record({.kind = Event::Kind::Side});
    jump(target);
  }
}

}  // namespace jescape::alloc_model::forecasting
