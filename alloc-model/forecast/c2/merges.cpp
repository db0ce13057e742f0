#include "alloc-model/forecast/c2/merges.h"

#include "alloc-model/forecast/jdk/classes.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// LoopStripMiningIter.
constexpr std::int64_t turns_per_safepoint = 1000;

/// Whether it is a phi for C2: objects of several allocations, or one and something long-lived.
bool is_merged(const Value& value) {
  return value.bound() || llvm::any_of(value.objects(), [&](const Object* object) {
           return object->node != value.objects().front()->node;
         });
}

/// Whether it is one new object, but for a special case that gives `EMPTY` or an argument. That leaves no
/// sample. Few runs come to one, and C2 leaves out the rest. But all of a program shares the profiles of
/// `Optional` and `String`, so some part of it will have come to theirs.
bool meets_only_special_cases(const Value& value) {
  const bool meets_constant =
      !value.bound() || (value.source && value.source->is_static() && value.source->is_final());
  llvm::SmallVector<NodeId, 2> allocations;
  for (const Object* object : value.objects()) {
    if (!object->is_fresh()) continue;
    if (jdk::has(*object->type, jdk::Trait::OftenEmpty) ||
        (!meets_constant && object->type->name == jdk::string_class))
      return false;
    add_once(allocations, object->node);
  }
  return allocations.size() == 1;
}

bool has_one_class(const Value& value) {
  return llvm::all_of(value.objects(), [&](const Object* object) {
    return object->type == value.objects().front()->type && (!value.bound() || value.bound() == object->type);
  });
}

bool same_allocations(const Value& left, const Value& right) {
  return left.bound() == right.bound() &&
         std::ranges::equal(left.objects(), right.objects(), {}, &Object::node, &Object::node);
}

bool may_be_cached(const Value& value, const Class& box) {
  return value.bound() ||
         llvm::any_of(value.objects(), [&](const Object* object) { return object->type == &box; });
}

}  // namespace

void Merges::obstruct_merged(const Object& object) {
  if (run_.knowledge.facts(*object.type).is_vector) return;
  const Place merge = last_[object.node].place;
  run_.recorder.obstruct(object, {Obstacle::Merged, merge.method ? merge : run_.here()});
}

/// C2 splits a merge of boxes or vectors by unboxing on each side.
void Merges::obstruct_unless_unrolled(const Value& value, const Cause& cause, const Loop& loop) {
  for (const Object* object : value.objects()) {
    const ClassFacts& facts = run_.knowledge.facts(*object->type);
    if (!facts.is_box && !facts.is_vector) run_.recorder.obstruct(*object, cause, loop.scope);
  }
}

void Merges::note(const Value& value) {
  if (value.object_count == 0 || (value.sole_object() && !value.may_be_null)) return;
  for (const Object* object : value.objects())
    if (object->is_fresh()) last_[object->node] = {run_.here(), code_.tests()};
}

void Merges::note_phi(Value& value) {
  note(value);
  const Loop* loop = run_.cursor.loop;
  if (!loop || run_.cursor.frame().current_block().is_loop_header ||
      !(value.folded || value.has_fresh_object()))
    return;
  // Turns that each take one side of a test still give C2 a merge.
  const Value& first = first_turn_.try_emplace(run_.cursor.position(nullptr), value).first->second;
  if (value.is_reference() ? same_allocations(first, value) : first.range == value.range) return;
  value.depend_on(loop->scope);
  if (run_.rules.reduce_merges || !first.may_be_object()) return;
  obstruct_unless_unrolled(first, {Obstacle::Merged, run_.here()}, *loop);
  obstruct_unless_unrolled(value, {Obstacle::Merged, run_.here()}, *loop);
}

void Merges::carry_changed(const Loop& loop, Value& next, const Value& previous) {
  next.depend_on(loop.scope);
  const Cause cause{Obstacle::LoopCarried, run_.trace.scopes[loop.scope].place};
  obstruct_unless_unrolled(next, cause, loop);
  obstruct_unless_unrolled(previous, cause, loop);
  // A box is split off too, unless the next turn comes to a trap before it has unboxed it. For one that is
  // merged with the cache, any trap or safepoint of the loop is enough.
  const bool stops =
      code_.traps() > loop.traps || !loop.turns_left || loop.turns_left->high > turns_per_safepoint;
  for (const Object* object : previous.objects()) {
    if (!object->is_fresh() || !is_boxing(*object)) continue;
    const Node& node = run_.trace.nodes[object->node];
    if (node.lifetime.last_use > loop.traps || (node.is_merged_box && stops))
      run_.recorder.obstruct(*object, cause, loop.scope);
  }
}

void Merges::use_several(const Value& value, Use kind) {
  if (!is_merged(value)) return;
  if (run_.job.is_replay && meets_only_special_cases(value)) return;
  const bool one_class = has_one_class(value);
  if (one_class && (kind == Use::ClassTest || kind == Use::Dispatch)) return;
  for (const Object* object : value.objects()) {
    if (!object->is_fresh() || (one_class && is_boxing(*object))) continue;
    // Before JDK 22 a merge comes apart only where a test of the class splits it.
    const bool survives =
        run_.rules.reduce_merges ? kind == Use::Read && !object->type->is_array() : kind == Use::ClassTest;
    if (!survives) obstruct_merged(*object);
  }
}

void Merges::compare(const Value& value, const Value& other) {
  use(value, Use::Read);
  // A box may be the cached one, so its identity is needed.
  for (const Object* object : value.objects())
    if (object->is_fresh() && is_boxing(*object) && may_be_cached(other, *object->type))
      run_.recorder.obstruct(*object, {Obstacle::Merged, run_.here()});
}

// "An object or null" comes apart if the test follows the merge at once (opto/ifnode.cpp).
void Merges::test_for_null(const Value& value) {
  for (const Object* object : value.objects()) {
    if (!object->is_fresh()) continue;
    const std::uint32_t tests = last_[object->node].tests;
    const bool is_late = tests != none && tests != code_.tests();
    if (is_boxing(*object) ? run_.rules.reduce_merges : is_late && !run_.rules.reduce_merges)
      obstruct_merged(*object);
  }
}

}  // namespace jescape::alloc_model::forecasting
