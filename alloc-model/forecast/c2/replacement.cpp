#include "alloc-model/forecast/c2/replacement.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// TrackedInitializationLimit, in bytes; ArrayCopyLoadStoreMaxElem.
constexpr std::int64_t tracked_bytes = 400, unrolled_copy = 8;

bool needs_range_check(const Value& array, const Value& index) {
  const Object* object = array.sole_object();
  return !object || !array.folded || !object->length.is_set() || !object->length.range.is_exact() ||
         !Range{0, object->length.range.low - 1}.contains(index.range);
}

}  // namespace

void Replacement::allocate(const Object& object, analysis::SiteKind kind) {
  newest_ = object.node;
  run_.trace.nodes[object.node].lifetime.birth = code_.traps();
  states_[object.node].forks_at_birth = code_.forks();
  // Its slow path may throw. Only a second analysis finds the handler gone with an allocation that went.
  if (handlers_.expose_objects()) {
    const bool goes_early = run_.rules.repeats_analysis || kind == analysis::SiteKind::Box ||
                            run_.knowledge.facts(*object.type).is_vector;
    handlers_.may_throw(goes_early ? object.node : NodeId::None);
  }

  const Cause disabled{Obstacle::Disabled, run_.here()};
  const bool removes_boxes = is_enabled() && run_.rules.eliminate_boxes;
  if (const std::optional<Cause> refusal = inliner_.refusal_to_compile())
    run_.recorder.obstruct(object, *refusal);
  else if (!run_.rules.compiles || (kind == analysis::SiteKind::Box && !removes_boxes))
    run_.recorder.obstruct(object, disabled);
  else if (!is_enabled())
    states_[object.node].unless_unused = disabled;
}

void Replacement::allocate_instance(const Object& object, const ClassFacts& facts) {
  // The barrier after a constructor that sets a final field keeps even an unused object, unless it is
  // analysed.
  if (!is_enabled() && llvm::any_of(facts.fields, std::mem_fn(&Field::is_final)))
    run_.recorder.obstruct(object, {Obstacle::Disabled, run_.here()});
  if (facts.is_special) run_.recorder.obstruct(object, {Obstacle::SpecialClass, run_.here()});
}

// It is a merge of the new box and the cached one, so it goes only if nothing needs it.
void Replacement::allocate_or_share(const Object& box) {
  if (!box.is_fresh() || run_.rules.reduce_merges || run_.job.is_initializer()) return;
  run_.trace.nodes[box.node].is_merged_box = true;
  run_.recorder.obstruct_on_condition(Event::Kind::ObstructIfNeeded, box, box.node,
                                      {Obstacle::Merged, run_.here()});
}

void Replacement::check_once(const Value& value) {
  if ((value.source || value.parameter != 0) && checked_.insert({value.source, value.parameter}).second)
    code_.pass_check();
}

// The new object's own memory is in the way of a load of one of its fields from any other object, so what is
// stored from there on depends on the initialisation, and cannot join it.
void Replacement::read_field(const Value& base, const Field& field) {
  check_null(base);
  if (base.bound() && newest_ != NodeId::None && run_.trace.nodes[newest_].summary->type == field.owner)
    states_[newest_].forks_at_birth = none;
}

void Replacement::allocate_array(const Object& array) {
  const Value& length = array.length;
  Cause& latent = states_[array.node].unless_unused;
  if (!length.folded)
    latent = {Obstacle::VariableLength, run_.here()};
  else if (length.range.high > run_.rules.array_length)
    latent = {Obstacle::ArrayTooLong, run_.here(), nullptr, static_cast<std::uint32_t>(length.range.high),
              run_.rules.array_length};
  else if (length.loop != ScopeId::Root)
    run_.recorder.obstruct(array, {Obstacle::VariableLength, run_.here()}, length.loop);
}

Value Replacement::load(const Object& holder, Value value) {
  if (!holder.is_fresh()) return value;
  touch(holder);
  for (const Object* object : value.objects()) {
    // Past a barrier the load is no longer answered from the store, and one analysis cannot make up for it.
    if (run_.rules.repeats_analysis || !object->is_fresh() || object->node <= holder.node) continue;
    if (const std::uint32_t stored = states_[object->node].barriers_at_store;
        stored != none && stored != code_.barriers())
      run_.recorder.obstruct(*object, {Obstacle::NestedTooDeep, run_.here()});
  }
  // The object was made by the caller of a method that is compiled by itself.
  if (run_.trace.nodes[holder.node].scope < inliner_.unit_scope()) value.folded = false;
  return value;
}

void Replacement::store(const Value& base, const Value& value) {
  merges_.use(base, Use::Write);
  for (const Object* holder : base.objects()) {
    touch(*holder);
    // A write to a nested temporary hides it from later loads if it is in a loop, or takes the collector's
    // barrier.
    const bool is_nested = holder->is_fresh() && states_[holder->node].barriers_at_store != none;
    if (is_nested && (run_.cursor.loop || (holder->type->is_array() && value.may_be_object())))
      code_.pass_barrier();
    if (holder->is_fresh() &&
        (states_[holder->node].forks_at_birth != code_.forks() || (is_nested && value.is_reference())))
      run_.trace.nodes[holder->node].lifetime.is_written_late = true;
  }
  if (!value.is_reference() || run_.job.is_initializer()) return;
  if (base.bound() || !llvm::all_of(base.objects(), std::mem_fn(&Object::is_fresh))) {
    code_.pass_barrier();
    code_.emit(code_bytes::store_barrier);
    run_.recorder.obstruct(value, Obstacle::Escapes);
  } else if (value.has_fresh_object()) {
    store_in_temporary(base, value);
  }
}

/// Whether a store becomes a part of the allocation (InitializeNode::can_capture_store in opto/memnode.cpp).
bool Replacement::is_initializing(const Object& holder) const {
  return holder.node == newest_ && states_[holder.node].forks_at_birth == code_.forks() &&
         run_.trace.nodes[holder.node].lifetime.birth == code_.traps();
}

void Replacement::store_in_temporary(const Value& base, const Value& value) {
  merges_.use(value, Use::Write);
  const CauseId place = run_.trace.causes.add({.place = run_.here()});
  for (const Object* holder : base.objects()) {
    for (const Object* held : value.objects()) {
      if (!held->is_fresh()) continue;
      touch(*held);
      if (held->node > holder->node) states_[held->node].barriers_at_store = code_.barriers();
      // The field then holds null as well, which counts as a merge (find_init_values in opto/escape.cpp).
      if (!run_.rules.repeats_analysis && !is_initializing(*holder))
        run_.recorder.obstruct_on_condition(Event::Kind::ObstructIfNeeded, *held, holder->node,
                                            {Obstacle::NestedTooDeep, run_.here()});
      else if (run_.trace.nodes[held->node].is_merged_box)
        run_.recorder.obstruct_on_condition(Event::Kind::ObstructIfNeeded, *held, holder->node,
                                            {Obstacle::Merged, run_.trace.nodes[held->node].place});
      run_.recorder.record(
          {.kind = Event::Kind::Hold, .node = held->node, .holder = holder->node, .cause = place});
    }
  }
}

void Replacement::index(const Value& array, const Value& index, bool is_store) {
  if (!array.has_fresh_object() || !index.folded) code_.pass_safepoint();
  if (newest_ != NodeId::None && needs_range_check(array, index)) code_.pass_trap();
  merges_.use(array, Use::Write);
  for (const Object* object : array.objects()) {
    if (!object->is_fresh() || !object->type->is_array()) continue;
    const Cause& latent = states_[object->node].unless_unused;
    const bool is_far =
        is_store &&
        std::cmp_greater(run_.knowledge.layout.array_bytes(*object->type, index.range.high), tracked_bytes);
    if (latent.obstacle == Obstacle::VariableLength || (latent && (is_far || !index.folded)))
      run_.recorder.obstruct(*object, latent);
    else if (!index.folded || index.loop != ScopeId::Root)
      run_.recorder.obstruct(*object, {Obstacle::VariableIndex, run_.here()},
                             index.folded ? index.loop : ScopeId::Root);
    touch(*object);
  }
}

void Replacement::copy(const Value& source, const Value& target, bool is_fixed, std::int64_t count) {
  if (!is_fixed || count > unrolled_copy) {
    run_.recorder.obstruct(source, Obstacle::BulkAccess);
    code_.pass_trap();
    handlers_.may_throw();
  }
  for (const Object* object : target.objects()) {
    if (!object->is_fresh()) continue;
    if (const Cause& latent = states_[object->node].unless_unused)
      run_.recorder.obstruct(*object, latent);
    else if (!is_fixed)
      run_.recorder.obstruct(*object, {Obstacle::BulkAccess, run_.here()});
  }
}

void Replacement::lock(const Value& value, ScopeId held_in) {
  code_.pass_safepoint();
  merges_.use(value, Use::Write);
  const LockId site = run_.recorder.find_lock(held_in);
  if (value.bound()) run_.recorder.record({.kind = Event::Kind::Lock, .lock = site});
  for (const Object* object : value.objects()) {
    touch(*object);
    run_.recorder.record({.kind = Event::Kind::Lock, .node = object->node, .lock = site});
  }
}

}  // namespace jescape::alloc_model::forecasting
