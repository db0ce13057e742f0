// What one run of the interpreter saw, before any fate is decided.
//
// Events form a graph that leads backwards from the end of the run to its start. Only those that the end
// reaches count, which drops whatever happened on the way to a throw or down a rare path.
#pragma once

#include <array>

#include "alloc-model/forecast/forecast.h"
#include "alloc-model/forecast/run/value.h"
#include "ir/function.h"

namespace jescape::alloc_model::forecasting {

/// A call or a loop, within the scope around it.
struct Scope {
  ScopeId parent = ScopeId::Root;
  /// C2 inlines the call, or unrolls the loop. It may turn false until the run ends.
  bool dissolved = true;
  /// The loop is unrolled only after escape analysis, so what it obstructs goes only if it is not needed.
  bool is_unrolled_late = false;
  /// In a recording.
  bool was_seen_inlined = false;
  /// Null for a loop.
  const Method* callee = nullptr;
  Place place = {};
  /// Why a call is not inlined.
  Cause cause = {};
  /// If there are any, one of these runs in place of `callee`.
  llvm::ArrayRef<const Method*> overrides = {};
  /// The call's receiver is not long-lived, so the callee's tests of its fields are not tests of such state.
  bool is_on_argument = false;
  /// Of a call that is not entered: what its first arguments depend on.
  std::array<Taint, traced_parameters> arguments = {};
  /// Of a loop: its turns are not a constant, and what the tests that end it depend on.
  bool is_open_ended = false;
  Taint exits = 0;

  void refuse(const Cause& refusal) {
    dissolved = false;
    cause = refusal;
  }
};

/// An object that escape analysis cannot replace still goes if nothing needs it in the end (opto/macro.cpp):
/// no trap and no allocation that stays lies between its birth and its last use.
struct Lifetime {
  /// Readings of MachineCode::traps.
  std::uint32_t birth = 0;
  std::uint32_t last_use = 0;
  /// The latest allocation by then.
  NodeId newest = {};
  /// Some store does not become a part of its initialisation.
  bool is_written_late = false;
};

/// An allocation in the compiled code. All the objects that it makes in a loop share its fate.
struct Node {
  ScopeId scope = ScopeId::Root;
  Place place = {};
  analysis::SiteKind kind = analysis::SiteKind::New;

  /// Some path has put it on the heap. That path may yet throw, so this only steers effort.
  bool seems_kept = false;
  /// A box that is new on some calls and cached on others, on a JDK that cannot take the merge apart.
  bool is_merged_box = false;
  /// Of an array: what its length depends on.
  Taint length = 0;
  const Object* summary = nullptr;
  Lifetime lifetime = {};
};

struct LockSite {
  /// The scope of the instruction, and that in which the lock is held: the callee's, for a synchronized
  /// method.
  ScopeId scope = ScopeId::Root;
  ScopeId held_in = ScopeId::Root;
  Place place = {};
};

struct Event {
  enum class Kind : std::uint8_t {
    Start,
    Join,              ///< `other` is the second way here.
    Repeat,            ///< A loop's body runs from here to `other`, `amount` times over.
    Side,              ///< One side of the test that raised `doubt` begins.
    Allocate,          ///< `node` takes `amount` bytes.
    Obstruct,          ///< `cause` keeps `node` on the heap; if `scope` is a loop, unless that dissolves.
    ObstructIfNeeded,  ///< The same, if it is needed while it or `holder` is live; see Lifetime.
    ObstructWith,      ///< The same, if the allocation `holder` stays.
    Cross,             ///< `node` enters or leaves the call `scope`.
    Hold,              ///< `node` is stored in `holder`, at the place of `cause`.
    Call,              ///< The callee of `scope` runs, and is not explored.
    Unknown,           ///< Code runs that may allocate, for `doubt`. It runs in `scope`.
    Lock,              ///< `lock` locks `node`, which is None for a long-lived object.
    Result,            ///< The root's call `scope` returns `node`.
  };
  Kind kind = Kind::Start;
  ScopeId scope = ScopeId::Root;
  EventId previous = EventId::Start;
  NodeId node = NodeId::None;
  NodeId holder = NodeId::None;
  EventId other = EventId::None;
  LockId lock = {};
  /// The unknown code is a callee, and not a part of an intrinsic.
  bool is_call = false;
  CauseId cause = {};
  DoubtId doubt = DoubtId::None;
  Range amount = {};
};

/// A doubt within another. One that a test raised is void unless two sides of the test reach the end.
struct NestedDoubt {
  Doubt doubt = {};
  DoubtId outer = DoubtId::None;
  /// The doubt that the test raised for all its sides: this one, or for a guarded side the outer one.
  DoubtId test = DoubtId::None;
  /// It ends at this block of the frame at this depth.
  std::uint32_t depth = 0;
  ir::BlockId until = none;
};

struct Trace {
  IdVector<EventId, Event> events;
  IdVector<ScopeId, Scope> scopes;
  IdVector<NodeId, Node> nodes;
  IdVector<CauseId, Cause> causes;
  IdVector<DoubtId, NestedDoubt> doubts;
  IdVector<LockId, LockSite> locks;
  /// None if no call of the root comes to a normal end.
  EventId end = EventId::None;
};

}  // namespace jescape::alloc_model::forecasting
