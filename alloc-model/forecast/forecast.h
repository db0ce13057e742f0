// What HotSpot's C2 does with the allocations and locks of a hot method. This is a prediction, not a proof.
//
// Invariant: a forecast depends on the Program, the world and the rules alone, never on the number of threads
// or on which other methods were asked for.
#pragma once

#include <llvm/ADT/ArrayRef.h>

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
  InliningTooDeep,
  InliningBudget,
  Recursion,
  ManyReceivers,
  UnknownReceiver,
  NotInlinable,  ///< Native, missing, or refused by HotSpot.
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
  SpecialClass,    ///< A thread, a java.lang.ref object, or one with a finalizer.
  MethodTooLarge,  ///< It is made in, or passed on by, a method that HotSpot never compiles.
  Disabled,        ///< A flag turns the optimisation off.
  TooComplex,      ///< The forecast ran out of steps.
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
};

/// Why only a run can tell whether something allocates.
struct Doubt {
  enum class Kind : std::uint8_t {
    None,
    UnknownReceiver,  ///< The class of the receiver at `place` is unknown.
    LongLivedState,   ///< The allocation lies behind the test at `place`.
    UnknownCode,      ///< The callee is missing, native or reflective.
    TooComplex,       ///< The forecast ran out of steps.
  };
  Kind kind = Kind::None;
  Place place = {};
  const classfile::Method* callee = nullptr;

  explicit operator bool() const { return kind != Kind::None; }
};

struct Allocation {
  /// The allocating instruction, then each call above it; the last is in the method that was asked about.
  CallStack stack;
  analysis::SiteKind kind = analysis::SiteKind::New;
  const classfile::Class* type = nullptr;
  /// Of one object, where that is a constant.
  std::optional<std::uint64_t> bytes;
  /// How often it runs in one call, where that is a constant.
  std::optional<std::uint64_t> count;
  bool in_loop = false;
  /// CouldBeOnStack is Heap until `Forecaster::judge` has told them apart.
  Fate fate = Fate::Heap;
  Cause cause = {};
  /// If set, a steady state may never come here.
  Doubt doubt = {};
  /// How many locks on it C2 elides.
  std::uint32_t elided_locks = 0;

  bool costs_heap() const { return fate >= Fate::CouldBeOnStack; }
};

struct LockForecast {
  /// As for an Allocation: a `monitorenter`, or the call of a synchronized method, first.
  CallStack stack;
  bool elided = false;
};

struct MethodForecast {
  const classfile::Method* method = nullptr;
  Allocates allocates = Allocates::No;
  std::optional<std::uint64_t> bytes_per_call;
  /// For Depends: the call or the test.
  Doubt doubt = {};
  /// In the method and its callees, in the order in which they are reached. None is NotReached.
  std::vector<Allocation> allocations;
  /// The list was cut short, or some callees were not explored.
  bool has_more_allocations = false;
  std::vector<LockForecast> locks;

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

/// Its member functions use all cores themselves, and are called from one thread, unless they say otherwise.
class Forecaster {
 public:
  Forecaster(analysis::Analysis& analysis, const C2Rules& rules);
  ~Forecaster();

  const C2Rules& rules() const;
  Layout& layout() const;

  /// One for each method, in the order given, each compiled as a root. It needs no verdicts.
  /// Of more than `most_listed` allocations or locks, it lists the surest and nearest.
  std::vector<MethodForecast> forecast(llvm::ArrayRef<const classfile::Method*> methods,
                                       const Progress& progress = {}, std::size_t most_listed = SIZE_MAX);

  /// Turns Heap into CouldBeOnStack where the escape analysis proves that the object dies within the call.
  void judge(llvm::MutableArrayRef<MethodForecast> forecasts);

  /// The fates of a method's own sites and locks. It is far cheaper than a forecast: a site that escapes is
  /// Heap, a method with nothing else costs nothing, and calls that are not inlined are not explored.
  /// Safe to use from any thread.
  MethodFates fates_of(const analysis::MethodResult& result);
  std::vector<MethodFates> fates_of(llvm::ArrayRef<analysis::MethodResult> results,
                                    const Progress& progress = {});

  /// The fate of an object that was seen being allocated under `stack` (innermost frame first), once its
  /// callers are hot: ScalarReplaced if C2 removes it when it compiles one of them, else Heap with the cause.
  /// Safe to use from any thread.
  SiteFate fate_under(llvm::ArrayRef<Place> stack);

  /// The locks in a method and in what C2 inlines into it. Safe to use from any thread.
  std::vector<LockForecast> locks_of(const classfile::Method& method);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The stable spellings of the JSON: `depends`, `scalar-replaced`, `callee-too-large`, `unknown-receiver`.
llvm::StringRef name_of(Allocates allocates);
llvm::StringRef name_of(Fate fate);
llvm::StringRef name_of(Obstacle obstacle);
llvm::StringRef name_of(Doubt::Kind kind);

}  // namespace jescape::alloc_model
