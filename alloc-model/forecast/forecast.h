// What HotSpot's C2 does with the allocations and locks of a hot method. This is a prediction, not a proof.
//
// Invariant: a forecast depends on the Program, the world and the rules alone, never on the number of threads
// or on which other methods were asked for.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "alloc-model/forecast/c2/rules.h"
#include "alloc-model/forecast/call_stack.h"
#include "analysis/results.h"
#include "support/parallel.h"

namespace jescape::analysis {
class Analysis;
}

namespace jescape::alloc_model {

enum class Allocates : std::uint8_t { No, Depends, Yes };

enum class Fate : std::uint8_t {
  NotReached,      ///< On the way to a throw, in dead code, or a box that is cached: it costs nothing.
  ScalarReplaced,  ///< C2 removes it.
  CouldBeOnStack,  ///< Proven not to escape, but C2 leaves it on the heap.
  Heap,
};

/// Why C2 leaves an object on the heap, or a lock in place.
enum class Obstacle : std::uint8_t {
  None,
  Escapes,  ///< It leaves the compiled method: returned, thrown, or stored in something older.
  // It is passed to, or made in, a call that is not inlined.
  CalleeTooLarge,
  CalleeRarelyCalled,
  CalleeCompiledLarge,
  SeenNotInlined,     ///< A recording shows the call, and the rules give no other reason.
  AccessConstructor,  ///< Its signature names a class that is never loaded.
  InliningTooDeep,
  InliningBudget,
  Recursion,
  ManyReceivers,
  UnknownReceiver,
  NotInlinable,   ///< Native, missing, or refused by HotSpot.
  UsedByHandler,  ///< An exception handler passes it on or stores it, even one that never runs.
  // It stays within the compiled code, but cannot be taken apart.
  VariableLength,
  ArrayTooLong,
  VariableIndex,
  BulkAccess,  ///< A copy, fill or comparison of a whole array, or a multi-dimensional `new`.
  RawAccess,   ///< An atomic update, or another use of Unsafe or a VarHandle.
  IdentityHash,
  Merged,
  LoopCarried,
  HeldByHeapObject,
  NestedTooDeep,
  StringContents,
  VariableSpecies,  ///< A vector of the Vector API, whose species or operator is not a constant.
  SpecialClass,     ///< A thread, a java.lang.ref object, or one with a finalizer.
  MethodTooLarge,   ///< It is made in, or passed on by, a method that HotSpot never compiles.
  Disabled,         ///< A flag turns the optimisation off.
  TooComplex,       ///< The forecast ran out of steps.
};

/// How sure it is that a steady state pays for something, the surest first.
enum class Certainty : std::uint8_t {
  Known,      ///< It is on the steady path. A virtual call stands for its implementations in sight.
  Likely,     ///< The data of long-lived objects decides, or the forecast did not follow it to the end.
  Estimated,  ///< It stays on the heap only by the estimate of machine code.
  Guarded,    ///< It is behind a log level, a lazy initialisation, a cache miss or the growth of a buffer.
};

struct Cause {
  Obstacle obstacle = Obstacle::None;
  /// The call, access or merge that is to blame.
  Place place = {};
  /// For Escapes: the method that returns it, if that is how it leaves.
  const classfile::Method* callee = nullptr;
  /// For the obstacles that are a limit: what was found, and what C2 allows.
  std::uint32_t amount = 0;
  std::uint32_t limit = 0;

  explicit operator bool() const { return obstacle != Obstacle::None; }
  /// That it keeps an object on the heap.
  Certainty certainty() const {
    if (obstacle == Obstacle::CalleeCompiledLarge) return Certainty::Estimated;
    const bool is_sure = obstacle != Obstacle::TooComplex && obstacle != Obstacle::AccessConstructor;
    return is_sure ? Certainty::Known : Certainty::Likely;
  }
};

/// Why only a run can tell whether something allocates.
struct Doubt {
  enum class Kind : std::uint8_t {
    None,
    UnknownReceiver,  ///< The class of the receiver at `place` is unknown.
    LongLivedState,   ///< The allocation lies behind the test at `place`.
    UnknownCode,      ///< The callee is missing, native or reflective.
    TooComplex,       ///< The forecast ran out of steps.
    CaughtException,  ///< The code at `place` may throw, into a handler that may be only a safety net.
  };
  Kind kind = Kind::None;
  Place place = {};
  const classfile::Method* callee = nullptr;
  /// Of what lies behind it.
  Certainty certainty = Certainty::Known;

  explicit operator bool() const { return kind != Kind::None; }
  /// Of two doubts on one thing, the one that makes it less certain; else this one, if it is any.
  const Doubt& or_graver(const Doubt& other) const {
    return !*this || other.certainty > certainty ? other : *this;
  }
};

/// When an allocation runs.
enum class Condition : std::uint8_t {
  EveryCall,
  SomeCalls,  ///< The arguments decide, or the turns of a loop.
  InDoubt,    ///< A steady state may never come to it, or may have it removed.
};

struct Allocation {
  /// The allocating instruction, then each call above it; the last is in the method that was asked about.
  CallStack stack;
  analysis::SiteKind kind = analysis::SiteKind::New;
  const classfile::Class* type = nullptr;
  /// Of one object, where that is a constant.
  std::optional<std::uint64_t> bytes;
  /// That, or else its size with a usual length.
  std::uint32_t usual_bytes = 0;
  /// How often it runs in one call, where that is a constant.
  std::optional<std::uint64_t> count;

  /// No call that returns avoids it, if `doubt` is left aside.
  bool is_unavoidable = false;
  /// CouldBeOnStack is Heap until `Forecaster::judge` has told them apart.
  Fate fate = Fate::Heap;
  /// The loops around it, in all methods of `stack`.
  std::uint16_t loop_depth = 0;
  Cause cause = {};
  /// If set, a steady state may never come here.
  Doubt doubt = {};
  /// How many locks on it C2 elides.
  std::uint32_t elided_locks = 0;

  bool costs_heap() const { return fate >= Fate::CouldBeOnStack; }
  Certainty certainty() const { return std::max(doubt.certainty, cause.certainty()); }
  /// It is forecast to cost heap on the steady path.
  bool is_known() const { return costs_heap() && certainty() != Certainty::Guarded; }
  Condition condition() const {
    return doubt ? Condition::InDoubt : is_unavoidable ? Condition::EveryCall : Condition::SomeCalls;
  }
};

struct LockForecast {
  /// As for an Allocation: a `monitorenter`, or the call of a synchronized method, first.
  CallStack stack;
  bool elided = false;
};

/// What one call that returns leaves on the heap, over all the paths that a steady state may take.
struct ByteRange {
  std::uint64_t least = 0;
  /// Nothing if no bound is known.
  std::optional<std::uint64_t> most;

  std::optional<std::uint64_t> exact() const { return most == least ? most : std::nullopt; }
};

/// Something with which the bytes of a call grow.
struct Growth {
  enum class Kind : std::uint8_t {
    Length,     ///< Of an array.
    Turns,      ///< Of a loop.
    Recursion,  ///< Its depth.
  };
  Kind kind = Kind::Length;
  /// What that depends on: a bit for each of the method's first parameters, of which `this` is one.
  std::uint8_t parameters = 0;
  bool depends_on_state = false;
  /// In the method itself: the allocation, or the call above it.
  Place place = {};
  /// What is allocated. Null where a callee makes it in a loop or in a recursion.
  const classfile::Class* type = nullptr;
};

/// The cost record of a method.
struct MethodForecast {
  const classfile::Method* method = nullptr;
  Allocates allocates = Allocates::No;
  std::optional<std::uint64_t> bytes_per_call;
  ByteRange bytes = {};
  /// The first few, in the order in which they are reached.
  std::vector<Growth> growth;
  /// For Depends: the call or the test.
  Doubt doubt = {};
  /// In the method and its callees, in the order in which they are reached. None is NotReached.
  std::vector<Allocation> allocations;
  /// The list was cut short, or some callees were not explored.
  bool has_more_allocations = false;
  /// How many of them cost heap, before a Listing cut the list.
  std::uint32_t costly_count = 0;
  std::vector<LockForecast> locks;

  /// What it and its callees leave on the heap on the steady path. A doubt elsewhere hides none of them.
  auto known_allocations() const {
    return llvm::make_filter_range(allocations, std::mem_fn(&Allocation::is_known));
  }
  /// For Yes: the allocation that is most to blame, which is the surest and then the nearest. Else null.
  const Allocation* culprit() const;
};

struct SiteFate {
  Fate fate = Fate::Heap;
  Cause cause = {};
  std::uint32_t elided_locks = 0;
};

/// Parallel to the sites and the locks of an analysis::MethodResult.
struct MethodFates {
  std::vector<SiteFate> sites;
  std::vector<bool> locks_elided;
};

class CostGraph;
class RecordedRun;
class Replay;
namespace forecasting {
struct Compilation;
}

/// Which allocations and locks a forecast keeps.
struct Listing {
  /// Of more than this many, the surest and nearest.
  std::size_t most = SIZE_MAX;
  /// Of those, only the known allocations that `Forecaster::judge` may find could be on the stack.
  bool only_avoidable = false;
};

/// The lists are parallel to the methods.
struct Survey {
  /// Each lists nothing but its culprit.
  std::vector<MethodForecast> forecasts;
  std::vector<MethodFates> fates;
  std::unique_ptr<CostGraph> costs;
};

/// Its member functions use all cores themselves, and are called from one thread, unless they say otherwise.
class Forecaster {
 public:
  Forecaster(analysis::Analysis& analysis, const C2Rules& rules);
  ~Forecaster();

  const C2Rules& rules() const;
  Layout& layout() const;

  /// One for each method, in the order given, each compiled as a root. It needs no verdicts.
  std::vector<MethodForecast> forecast(llvm::ArrayRef<const classfile::Method*> methods,
                                       const Progress& progress = {}, Listing listing = {});

  /// Without what is allocated or called at or below the places that `is_exempt`. The offset `none` asks
  /// about a method as a whole.
  MethodForecast forecast_except(const classfile::Method& method, llvm::function_ref<bool(Place)> is_exempt);
  /// Of all the methods of a program, each of which is compiled once for the three answers.
  Survey survey(llvm::ArrayRef<analysis::MethodResult> results, const Progress& progress = {});

  /// The parts of a forecast, for those who follow calls by themselves. Both are safe to use from any thread.
  /// A compilation lives until the next `forecast` or `survey`.
  const forecasting::Compilation& compilation_of(const classfile::Method& method);
  const MethodForecast& with_callees(const classfile::Method& method);

  /// Turns Heap into CouldBeOnStack where the escape analysis proves that the object dies within the call.
  void judge(llvm::MutableArrayRef<MethodForecast> forecasts);

  /// The fates of a method's own sites and locks, as `forecast` and `judge` give them. It compiles the method
  /// only if the verdicts leave a fate open. Safe to use from any thread.
  MethodFates fates_of(const analysis::MethodResult& result);
  std::vector<MethodFates> fates_of(llvm::ArrayRef<analysis::MethodResult> results,
                                    const Progress& progress = {});

  /// For the fates of the objects that were sampled in `run`, which has to outlive the result.
  std::unique_ptr<Replay> replay(const RecordedRun& run);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The stable spellings of the JSON: `depends`, `scalar-replaced`, `callee-too-large`, `unknown-receiver`.
llvm::StringRef name_of(Allocates allocates);
llvm::StringRef name_of(Fate fate);
llvm::StringRef name_of(Certainty certainty);
llvm::StringRef name_of(Obstacle obstacle);
llvm::StringRef name_of(Doubt::Kind kind);
llvm::StringRef name_of(Growth::Kind kind);

}  // namespace jescape::alloc_model
