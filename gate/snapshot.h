// All that the gate knows of one version of a program.
//
// Invariant: a snapshot read from a baseline equals the one it was written from, but for the members
// named `live`, which are then empty. Matching never reads those; they place and explain a finding.
// Names are in UTF-8, spelled as in JSON.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <optional>
#include <string>
#include <vector>

#include "alloc-model/forecast/forecast.h"
#include "analysis/results.h"
#include "gate/matching/shapes.h"
#include "gate/recording/frequency.h"

namespace jescape::ir {
class Functions;
}
namespace jescape::alloc_model {
class CostGraph;
struct Cost;
}  // namespace jescape::alloc_model

namespace jescape::gate {

inline llvm::StringRef package_of(llvm::StringRef class_name) {
  return class_name.take_front(class_name.rfind('.') + 1).rtrim('.');
}

/// What the answers depend on, besides the code.
struct Conditions {
  /// The version of jescape.
  std::string analysis;
  unsigned jdk_feature = 0;
  std::string jdk_version;
  bool closed_world = false;
  /// The flags that the forecast heeds and that are not at their defaults.
  std::string jvm;
};

struct SiteRecord {
  analysis::SiteKind kind = analysis::SiteKind::New;
  analysis::Verdict verdict = analysis::Verdict::NoEscape;
  analysis::Reason reason = analysis::Reason::None;
  bool only_when_throwing = false;
  /// It is NoEscape, and C2 removes it or a lock on it, unless its method is too large to tell.
  bool pays_off = false;
  std::string type;
  /// The name of the method that is called, or that is a lambda's body.
  std::string callee;
  SiteShape shape;
  const analysis::Site* live = nullptr;

  /// On a path that does not end in a throw.
  bool escapes() const { return verdict != analysis::Verdict::NoEscape && !only_when_throwing; }
};

/// The instructions of a method that cost heap in one way: they make one type, or call one method.
struct CostRecord {
  enum class Kind : std::uint8_t {
    New,      ///< `name` is the type.
    Library,  ///< `name` is `Class#method`, of code outside the input.
    Call,     ///< `name` is `Class#method(PARAMETERS)`, of a method of the input.
    Virtual,  ///< The same, of a Dispatch.
  };
  Kind kind = Kind::New;
  std::string name;
  alloc_model::Certainty certainty = alloc_model::Certainty::Known;
  std::uint32_t instructions = 1;
  /// How often they run in one call.
  Range times = once;
  /// If a call may run none of them.
  Bypasses bypasses = {};
  /// For each time; 0 for a call of the input's own methods.
  std::uint32_t bytes = 0;
  bool is_exact = false;
  llvm::SmallVector<const alloc_model::Cost*, 1> live = {};

  bool is_call() const { return kind >= Kind::Call; }
  bool is_steady() const { return certainty != alloc_model::Certainty::Guarded; }
};

/// `new`, `library`, `call`, `virtual`.
llvm::StringRef name_of(CostRecord::Kind kind);

/// A method of the input that is called virtually, and those of its implementations that cost heap.
struct Dispatch {
  /// All as `Class#method(PARAMETERS)`.
  std::string name;
  std::vector<std::string> targets;

  llvm::StringRef package() const { return package_of(llvm::StringRef(name).split('#').first); }
};

/// A local variable or `new` marked @NoEscape that is not proven so.
struct BrokenPromise {
  std::string type;
  /// Nothing if the variable holds an object that no site of the method makes.
  std::optional<analysis::Verdict> verdict;
  classfile::Place live_place = {};
  const analysis::Site* live = nullptr;
};

/// What identifies code whose name is numbered.
struct Nest {
  /// The class of `home`; empty for a lambda, which is at home in its own class.
  std::string home_class;
  /// The key of the method with a lasting name that it is written in. `<init>` stands for all constructors.
  /// With no such method, its own name without the numbers.
  std::string home;
  TokenSet context;
  TokenSet traits;
};

struct MethodRecord {
  std::string name;
  /// `(int,Key)`; unique among the methods of that name in the class.
  std::string parameters;
  alloc_model::Allocates allocates = alloc_model::Allocates::No;
  /// Sorted by kind, then name.
  std::vector<CostRecord> costs;
  /// The forecast gave up on it, so `costs` has only its calls.
  bool is_outline = false;
  bool is_benchmark = false;
  /// All that format 1 tells of its costs: how many allocations stay on the heap, and their types.
  std::uint32_t allocation_count = 0;
  TokenSet allocated_types;
  std::optional<std::uint64_t> bytes_per_call;
  bool promises_no_allocation = false;
  /// See Shapes.
  std::uint32_t body = 0;
  std::uint64_t effects = 0;
  std::optional<Nest> nest;
  /// In an order that does not depend on the order of the code.
  std::vector<SiteRecord> sites;
  std::vector<BrokenPromise> broken_promises;
  const classfile::Method* live = nullptr;
  unsigned live_captures = 0;
  const alloc_model::MethodForecast* live_forecast = nullptr;

  std::string key() const { return name + parameters; }
  bool is_initializer() const { return name == "<init>" || name == "<clinit>"; }
  /// Of the surest of its costs; Guarded if it has none.
  alloc_model::Certainty certainty() const;
};

/// Stands for an allocation's type in `allocated_types`.
Token type_token(const alloc_model::Allocation& allocation);

struct ClassRecord {
  std::string name;
  std::optional<Nest> nest;
  /// Sorted by name, then parameters. Bridges and accessors, on which compilers disagree, are left out.
  std::vector<MethodRecord> methods;

  /// `Class#method(PARAMETERS)`.
  std::string name_of(const MethodRecord& method) const { return name + "#" + method.key(); }
  llvm::StringRef package() const { return package_of(name); }
};

/// A class file of the input that was not judged, because another one of its name was.
struct HiddenCopy {
  std::string name;
  std::uint32_t checksum = 0;
  /// "b.jar: a/B.class is hidden by a.jar: a/B.class"; empty if the two are equal.
  std::string live_conflict = {};
};

/// A class that seems to belong to the input, and is not there.
struct AbsentClass {
  std::string name;
  /// Names the file or module, and what is wrong with it.
  std::string cause;
};

/// A class, or a member of a class that is there whole, that a method depends on and that is not there.
struct Absence {
  /// `Class` or `Class#member`.
  std::string name;
  bool is_member = false;
  /// The method names it itself; else it stopped the analysis or the forecast, at any depth of calls.
  bool is_named = false;
  /// Only a JDK could supply it.
  bool is_of_jdk = false;
};

struct Snapshot {
  Conditions conditions;
  /// Sorted by name.
  std::vector<ClassRecord> classes;
  /// Sorted by name.
  std::vector<Dispatch> dispatches;
  /// False for a baseline of format 1.
  bool has_costs = true;
  /// Sorted by name, then checksum.
  std::vector<HiddenCopy> hidden_copies;
  /// It may be right that they are absent, but not if the other version has them.
  std::vector<AbsentClass> live_absent;
  /// Marks that stand where they promise nothing, and code that is left out; not kept in a baseline.
  std::vector<std::string> live_warnings;
  /// How many @NoEscape and @NoAllocation there are.
  std::size_t live_promise_count = 0;
  std::vector<alloc_model::MethodForecast> live_forecasts;
  /// In place of `live`, once that is freed.
  llvm::DenseMap<const MethodRecord*, std::vector<Absence>> live_absences;
  bool live_is_analysed = false;
  ir::Functions* live = nullptr;
  const alloc_model::CostGraph* live_costs = nullptr;

  const ClassRecord* find(llvm::StringRef name) const {
    const auto found =
        llvm::partition_point(classes, [&](const ClassRecord& type) { return type.name < name; });
    return found != classes.end() && found->name == name ? &*found : nullptr;
  }
  /// Clears all that points into its program, which can then be freed. A base needs none of that.
  void detach();
};

}  // namespace jescape::gate
