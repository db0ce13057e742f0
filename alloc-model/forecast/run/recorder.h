// Writes the Trace of a run, along its current path.
//
// Invariant: a position has one scope, node or lock site, however many turns of a loop come to it.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "alloc-model/forecast/run/budget.h"

namespace jescape::alloc_model::forecasting {

class Recorder {
 public:
  Recorder(const Job& job, const Cursor& cursor, Trace& trace, Path& path, Budget& budget)
      : job_(job), cursor_(cursor), trace_(trace), path_(path), budget_(budget) {}
  void start();

  /// After the path's last event, and under its doubt unless it has one of its own.
  EventId record(Event event);
  /// At the current instruction, within the path's doubt.
  DoubtId make_doubt(Doubt::Kind kind, const Method* callee = nullptr,
                     Certainty certainty = Certainty::Known);
  /// For one side of the test that raised the path's doubt.
  DoubtId make_guard();
  /// Code runs here that may allocate.
  void record_unknown(DoubtId doubt, bool is_call = false);
  void record_unknown(Doubt::Kind kind) { record_unknown(make_doubt(kind)); }
  /// The same, for an exception that may be made here and survived.
  DoubtId record_caught_exception() {
    const DoubtId doubt = make_doubt(Doubt::Kind::CaughtException, nullptr, Certainty::Guarded);
    record_unknown(doubt);
    return doubt;
  }

  /// Keeps an object on the heap, if it was made in this run, and if C2 does not unroll the loop `unless`.
  void obstruct(const Object& object, const Cause& cause, ScopeId unless = ScopeId::Root);
  /// With one of the kinds of event that also depend on another allocation.
  void obstruct_on_condition(Event::Kind kind, const Object& object, NodeId other, const Cause& cause) {
    record({.kind = kind, .node = object.node, .holder = other, .cause = trace_.causes.add(cause)});
  }
  /// For all its objects, blaming the current instruction.
  void obstruct(const Value& value, Obstacle obstacle, const Method* callee = nullptr) {
    for (const Object* object : value.objects()) obstruct(*object, {obstacle, cursor_.here(), callee});
  }
  /// An event of that kind for each object that was made in this run.
  void record_objects(Event::Kind kind, Values values, ScopeId scope);

  // For the current instruction. The first two also say whether it is new.
  std::pair<ScopeId, bool> find_scope(const Method* callee);
  std::pair<NodeId, bool> find_node(const Class& type, analysis::SiteKind kind);
  LockId find_lock(ScopeId held_in);

 private:
  const Job& job_;
  const Cursor& cursor_;
  Trace& trace_;
  Path& path_;
  Budget& budget_;
  llvm::DenseMap<Position, ScopeId> scopes_;
  llvm::DenseMap<Position, NodeId> nodes_;
  llvm::DenseMap<Position, LockId> locks_;
};

}  // namespace jescape::alloc_model::forecasting
