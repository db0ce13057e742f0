// What one run of the interpreter saw, before any fate is decided.
//
// Events form a graph that leads backwards from the end of the run to its start. Only those that the end
// reaches count, which drops whatever happened on the way to a throw or down a rare path.
#pragma once

#include <vector>

#include "alloc-model/forecast/forecast.h"
#include "alloc-model/forecast/value.h"

namespace jescape::alloc_model::c2 {

/// Event 0 is the start, and doubt 0 is no doubt.
using EventId = std::uint32_t;
using DoubtId = std::uint32_t;

/// A call or a loop, within the scope around it. Scope 0 is the root.
struct Scope {
  ScopeId parent = 0;
  /// C2 inlines the call, or unrolls the loop. It may turn false until the run ends.
  bool dissolved = true;
  /// Null for a loop.
  const Method* callee = nullptr;
  Place place = {};
  /// Why a call is not inlined.
  Cause cause = {};
};

/// An allocation in the compiled code. All the objects that it makes in a loop share its fate.
struct Node {
  ScopeId scope = 0;
  Place place = {};
  analysis::SiteKind kind = analysis::SiteKind::New;
  bool in_loop = false;
  /// Some path has put it on the heap. That path may yet throw, so this only steers effort.
  bool seems_kept = false;
  const Object* summary = nullptr;
  /// Keeps it on the heap unless all its uses come before the next safepoint.
  Cause unless_unused = {};
  /// Where it last met another value, and how many tests the run had passed by then.
  Place merge = {};
  std::uint32_t tests_at_merge = none;
  /// How many memory barriers the run had passed when it was stored in an older temporary.
  std::uint32_t barriers_at_store = none;
};

struct LockSite {
  /// The scope of the instruction, and that in which the lock is held: the callee's, for a synchronized
  /// method.
  ScopeId scope = 0;
  ScopeId held_in = 0;
  Place place = {};
};

struct Event {
  enum class Kind : std::uint8_t {
    Start,
    Join,      ///< `other` is the second way here.
    Repeat,    ///< A loop's body runs from here to `other`, `amount` times over.
    Side,      ///< One side of the test that raised `doubt` begins.
    Allocate,  ///< `node` takes `amount` bytes.
    Obstruct,  ///< Cause number `other` keeps `node` on the heap; if `scope` is not 0, unless that dissolves.
    Cross,     ///< `node` enters or leaves the call `scope`.
    Hold,      ///< `node` is stored in the node `other`, at the place of cause number `amount`.
    Call,      ///< The callee of `scope` runs, and is not explored.
    Unknown,   ///< Code runs that may allocate, for `doubt`, under the offset `other` of the root.
    Lock,      ///< Lock site number `other` locks `node`, which is `none` for a long-lived object.
    Result,    ///< The root's call `scope` returns `node`.
  };
  Kind kind = Kind::Start;
  ScopeId scope = 0;
  EventId previous = 0;
  NodeId node = none;
  std::uint32_t other = none;
  DoubtId doubt = 0;
  Range amount = {};
};

/// A doubt within another. One that a test raised is void unless two sides of the test reach the end.
struct NestedDoubt {
  Doubt doubt = {};
  DoubtId outer = 0;
  bool needs_two_sides = false;
  /// It ends at this block of the frame at this depth.
  std::uint32_t depth = 0;
  std::uint32_t until = none;
};

struct Trace {
  std::vector<Event> events;
  std::vector<Scope> scopes;
  std::vector<Node> nodes;
  std::vector<Cause> causes;
  std::vector<NestedDoubt> doubts;
  std::vector<LockSite> locks;
  /// `none` if no call of the root comes to a normal end.
  EventId end = none;
};

}  // namespace jescape::alloc_model::c2
