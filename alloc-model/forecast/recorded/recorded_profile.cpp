#include "alloc-model/forecast/recorded/recorded_profile.h"

#include <llvm/ADT/STLExtras.h>

#include "classfile/hierarchy.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// How far one side of a test is searched for an instruction that has run.
constexpr std::size_t most_blocks = 64;

/// The blocks between the current test and the point where its sides meet again, on one side.
llvm::SmallVector<ir::BlockId, 16> blocks_of_side(const Frame& frame, std::size_t side) {
  const ir::BlockId rejoin = frame.facts->blocks[frame.block].rejoins_at;
  llvm::SmallVector<ir::BlockId, 16> reached;
  const auto reach = [&](ir::BlockId id) {
    if (id > frame.block && id < rejoin) add_once(reached, id);
  };
  reach(frame.current_block().successors[side]);
  for (std::size_t next = 0; next < std::min(reached.size(), most_blocks); ++next)
    llvm::for_each(frame.function->blocks[reached[next]].successors, reach);
  return reached;
}

bool side_has(const Frame& frame, std::size_t side, llvm::function_ref<bool(const ir::Instruction&)> fits) {
  return llvm::any_of(blocks_of_side(frame, side), [&](ir::BlockId id) {
    return llvm::any_of(frame.function->instructions_of(frame.function->blocks[id]), fits);
  });
}

/// Whether a stack could show that side. One that leaves a loop is taken in any case.
bool would_show(const Frame& frame, std::size_t side) {
  const ir::Block& test = frame.current_block();
  return frame.function->blocks[test.successors[side]].loop_depth >= test.loop_depth &&
         side_has(frame, side, [](const ir::Instruction& at) { return at.op == ir::Op::Invoke; });
}

/// Every call of the frame's method that returns comes to its current block.
bool is_unavoidable(const Frame& frame) {
  ir::BlockId block = ir::BlockId::Entry;
  while (block < frame.block) block = frame.facts->blocks[block].rejoins_at;
  return block == frame.block;
}

bool may_run_as(const Method& callee, const Method& resolved, const Class& bound) {
  return callee.name == resolved.name && callee.descriptor == resolved.descriptor && !callee.is_static() &&
         classfile::may_overlap(*callee.owner, bound);
}

}  // namespace

/// A call under which nothing is allocated is on no stack, but the class of its receiver may be on others.
/// Most calls see one class, and a wrapper seldom wraps its own kind.
const Method* RecordedProfile::likeliest_target(const Method& caller, const Class& bound,
                                                const Method& resolved) const {
  const Method* likeliest = nullptr;
  std::uint64_t most_samples = 0;
  for (const auto& [type, samples] : run_.classes()) {
    if (samples <= most_samples || !classfile::is_subtype(*type, bound)) continue;
    const Method* target = classfile::select_method(*type, resolved);
    if (!target || target->is_abstract() || target == &caller) continue;
    likeliest = target;
    most_samples = samples;
  }
  return likeliest;
}

Receivers RecordedProfile::receivers(const Frame& frame, const Method& root, const Value& receiver,
                                     const Method& resolved) const {
  Receivers seen{.is_observed = true};
  for (const Method* callee : run_.callees_at({frame.method, frame.bci}))
    if (may_run_as(*callee, resolved, *receiver.bound())) seen.targets.push_back(callee);
  if (!seen.targets.empty()) return seen;

  Receivers guess = guesses_.receivers(frame, root, receiver, resolved);
  const bool is_settled =
      guess.targets.empty() ? guess.classes.size() == 1 : guess.targets.size() == 1 && guess.targets.front();
  if (is_settled) return guess;
  const Method* likeliest = likeliest_target(*frame.method, *receiver.bound(), resolved);
  return likeliest ? Receivers{.targets = {likeliest}, .is_observed = true, .is_tentative = true} : guess;
}

bool RecordedProfile::was_taken(const Frame& frame, std::size_t side) const {
  return side_has(frame, side,
                  [&](const ir::Instruction& at) { return run_.has_run({frame.method, at.bci}); });
}

// The recording decides what the guesses leave in doubt.
Odds RecordedProfile::odds(const Branch& branch) const {
  const Odds guess = guesses_.odds(branch);
  Odds odds{.rarity = guess.rarity};
  if (guess.if_equal != Odds::Frequency::Usual && !was_taken(branch.frame, *branch.equal_side))
    odds.if_equal = guess.if_equal;
  else if (guess.guarded_side && would_show(branch.frame, *guess.guarded_side) &&
           !was_taken(branch.frame, *guess.guarded_side))
    odds.untaken_side = guess.guarded_side;
  return odds;
}

// C2 compiles a path that any caller has taken. So that this caller has no sample counts only where it would
// have come to the allocation in every call.
bool RecordedProfile::never_allocates(const Cursor& cursor, const Method& root) const {
  if (!run_.has_run(cursor.here())) return run_.shows_allocations_of(root);
  if (!run_.has_every_object()) return false;
  for (const std::size_t above : llvm::seq(cursor.depth() - 1)) {
    const Frame &callee = cursor.caller(above), &caller = cursor.caller(above + 1);
    if (!is_unavoidable(callee) || callee.method->owner->lambda || caller.method->owner->lambda ||
        caller.current().op != ir::Op::Invoke)
      return false;
    if (!llvm::is_contained(run_.callees_at({caller.method, caller.bci}), callee.method)) return true;
  }
  return false;
}

std::optional<bool> RecordedProfile::was_inlined(const Cursor& cursor, std::uint32_t level,
                                                 const Method& callee) const {
  llvm::SmallVector<Place, 16> calls;
  for (const std::uint32_t above : llvm::reverse(llvm::seq(level + 1))) {
    const Frame& frame = cursor.caller(above);
    if (!frame.method->owner->lambda) calls.push_back({frame.method, frame.bci});
  }
  return run_.was_inlined(calls, callee);
}

}  // namespace jescape::alloc_model::forecasting
