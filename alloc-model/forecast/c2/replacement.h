// What C2 needs in order to replace an object with scalars. It is told of each allocation and access, and
// records what stands in the way.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "alloc-model/forecast/c2/handlers.h"
#include "alloc-model/forecast/c2/merges.h"

namespace jescape::alloc_model::forecasting {

class Replacement {
 public:
  Replacement(Run& run, MachineCode& code, const Inliner& inliner, Merges& merges, Handlers& handlers)
      : run_(run), code_(code), inliner_(inliner), merges_(merges), handlers_(handlers) {}
  void start() {
    states_.reset();
    checked_.clear();
    newest_ = NodeId::None;
  }
  void add_node() {
    states_.add({});
    merges_.add_node();
  }

  /// Any object that has just been made in this run; and then, what is particular to its kind.
  void allocate(const Object& object, analysis::SiteKind kind);
  void allocate_instance(const Object& object, const ClassFacts& facts);
  void allocate_array(const Object& array);
  /// A box that comes from the cache on some calls.
  void allocate_or_share(const Object& box);

  /// Any use of an object.
  void touch(const Object& object) {
    if (!object.is_fresh()) return;
    Lifetime& lifetime = run_.trace.nodes[object.node].lifetime;
    lifetime.last_use = code_.traps();
    lifetime.newest = newest_;
    if (object.safepoints != code_.safepoints() && states_[object.node].unless_unused)
      run_.recorder.obstruct(object, states_[object.node].unless_unused);
  }
  /// Before a value is dereferenced, or tested for null; and before one of its fields is read.
  void check_null(const Value& value) {
    if (value.bound() && value.may_be_null && !value.folded && !run_.rules.repeats_analysis &&
        run_.job.purpose == Purpose::Forecast)
      check_once(value);
  }
  void read_field(const Value& base, const Field& field);
  /// Gives the value that was read from a cell of `holder`, as C2 knows it.
  Value load(const Object& holder, Value value);
  void store(const Value& base, const Value& value);
  void index(const Value& array, const Value& index, bool is_store);
  /// `is_fixed`: C2 knows both offsets and the count.
  void copy(const Value& source, const Value& target, bool is_fixed, std::int64_t count);
  void lock(const Value& value, ScopeId held_in);

 private:
  struct State {
    /// Keeps it on the heap unless all its uses come before the next safepoint.
    Cause unless_unused = {};
    /// How many memory barriers the run had passed when it was stored in an older temporary.
    std::uint32_t barriers_at_store = none;
    /// While MachineCode::forks stands at this, a store becomes a part of its initialisation.
    std::uint32_t forks_at_birth = 0;
  };

  bool is_enabled() const { return run_.rules.escape_analysis && run_.rules.eliminate_allocations; }
  void check_once(const Value& value);
  bool is_initializing(const Object& holder) const;
  void store_in_temporary(const Value& base, const Value& value);

  Run& run_;
  MachineCode& code_;
  const Inliner& inliner_;
  Merges& merges_;
  Handlers& handlers_;
  IdVector<NodeId, State> states_;
  NodeId newest_ = NodeId::None;
  /// The fields and parameters whose values C2 knows not to be null.
  llvm::SmallDenseSet<std::pair<const Field*, std::uint16_t>, 16> checked_;
};

}  // namespace jescape::alloc_model::forecasting
