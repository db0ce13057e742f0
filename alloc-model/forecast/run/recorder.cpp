#include "alloc-model/forecast/run/recorder.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// A size with fewer possibilities than this may yet turn out the same on all paths that return.
constexpr std::uint64_t widest_constant_bytes = 1000;

}  // namespace

void Recorder::start() {
  trace_.events.reset(1);
  trace_.scopes.reset(1, {.callee = job_.root});
  trace_.doubts.reset(1);
  trace_.nodes.reset();
  trace_.causes.reset();
  trace_.locks.reset();
  trace_.end = EventId::None;
  scopes_.clear();
  nodes_.clear();
  locks_.clear();
}

EventId Recorder::record(Event event) {
  event.previous = path_.last_event;
  if (event.doubt == DoubtId::None) event.doubt = path_.doubt;
  if (event.kind == Event::Kind::Allocate && event.amount.width() > widest_constant_bytes)
    budget_.note_varying_bytes();
  budget_.charge(1);
  // Only a forecast reads its events, but for the start of a repeat, which its maker completes.
  if (job_.purpose != Purpose::Forecast && event.kind != Event::Kind::Repeat) return path_.last_event;
  return path_.last_event = trace_.events.add(event);
}

DoubtId Recorder::make_doubt(Doubt::Kind kind, const Method* callee, Certainty certainty) {
  return trace_.doubts.add({{kind, cursor_.here(), callee, certainty}, path_.doubt});
}

DoubtId Recorder::make_guard() {
  NestedDoubt guard = trace_.doubts[path_.doubt];
  guard.outer = path_.doubt;
  guard.doubt.certainty = Certainty::Guarded;
  return trace_.doubts.add(guard);
}

void Recorder::record_unknown(DoubtId doubt, bool is_call) {
  budget_.note_varying_bytes();
  record({.kind = Event::Kind::Unknown, .scope = cursor_.scope, .is_call = is_call, .doubt = doubt});
}

void Recorder::obstruct(const Object& object, const Cause& cause, ScopeId unless) {
  if (!object.is_fresh() || job_.is_initializer()) return;
  if (unless == ScopeId::Root) {
    trace_.nodes[object.node].seems_kept = true;
    if (path_.doubt == DoubtId::None) budget_.note_kept_object();
  }
  record({.kind = Event::Kind::Obstruct,
          .scope = unless,
          .node = object.node,
          .cause = trace_.causes.add(cause)});
}

void Recorder::record_objects(Event::Kind kind, Values values, ScopeId scope) {
  for (const Value& value : values)
    for (const Object* object : value.objects())
      if (object->is_fresh()) record({.kind = kind, .scope = scope, .node = object->node});
}

std::pair<ScopeId, bool> Recorder::find_scope(const Method* callee) {
  if (trace_.scopes.size() >= std::numeric_limits<std::underlying_type_t<ScopeId>>::max()) {
    budget_.give_up(cursor_.here());
    return {cursor_.scope, false};
  }
  const ScopeId fresh = trace_.scopes.next_id();
  const ScopeId found =
      cursor_.loop ? scopes_.try_emplace(cursor_.position(callee), fresh).first->second : fresh;
  if (found == fresh) trace_.scopes.add({.parent = cursor_.scope, .callee = callee, .place = cursor_.here()});
  return {found, found == fresh};
}

std::pair<NodeId, bool> Recorder::find_node(const Class& type, analysis::SiteKind kind) {
  const NodeId fresh = trace_.nodes.next_id();
  const NodeId found =
      cursor_.loop ? nodes_.try_emplace(cursor_.position(&type), fresh).first->second : fresh;
  if (found == fresh) trace_.nodes.add({.scope = cursor_.scope, .place = cursor_.here(), .kind = kind});
  return {found, found == fresh};
}

LockId Recorder::find_lock(ScopeId held_in) {
  const auto [found, is_new] = locks_.try_emplace(cursor_.position(nullptr), trace_.locks.next_id());
  if (is_new) trace_.locks.add({cursor_.scope, held_in, cursor_.here()});
  return found->second;
}

}  // namespace jescape::alloc_model::forecasting
