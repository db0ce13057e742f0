// What scan, explain, annotate and report show: the chosen sites and locks, with their costs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "alloc-model/forecast/forecast.h"
#include "analysis/results.h"
#include "classfile/hierarchy.h"
#include "classfile/program.h"
#include "report/wording.h"

namespace jescape::report {

struct Finding {
  const analysis::Site* site = nullptr;
  /// Null unless fates were asked for.
  const alloc_model::SiteFate* fate = nullptr;
  /// The shallow size, where it is a constant.
  std::optional<std::uint64_t> bytes;
};

struct LockFinding {
  const analysis::Lock* lock = nullptr;
  /// By C2. Nothing unless fates were asked for.
  std::optional<bool> elided;
};

struct Findings {
  /// The names of the inputs, without their folders: `app.jar and 2 more`.
  std::string title;
  classfile::World world = classfile::World::Open;
  std::string jdk_version;
  std::vector<const classfile::Class*> missing;
  /// Those that were looked at, sorted.
  std::vector<const classfile::Class*> classes;
  /// If not, `captured_by` may lack callers that are further up.
  bool has_all_captors = true;
  /// By method, then in the order of the bytecode, until they are sorted otherwise.
  std::vector<Finding> sites;
  std::vector<LockFinding> locks;
  /// What the findings point into.
  std::vector<analysis::MethodResult> results;
  std::vector<alloc_model::MethodFates> fates;
};

/// The values of an enumeration that starts at 0.
template <typename Enum>
std::vector<Enum> all_up_to(Enum last) {
  std::vector<Enum> values;
  for (int value = 0; value <= static_cast<int>(last); ++value) values.push_back(static_cast<Enum>(value));
  return values;
}

/// `open` or `closed`.
llvm::StringRef name_of(classfile::World world);
/// "open world, JDK 17.0.15".
std::string assumptions_text(const Findings& findings);

/// The order in which to act: what is proven not to escape and still costs heap, then all else on the heap;
/// in each, deep loops and large objects first. It needs fates.
bool deserves_look_before(const Finding& left, const Finding& right);

/// "`new Order` (24 B)".
std::string object_text(const Finding& finding);
/// Why C2 keeps the object, where its escape is not the whole answer; else empty.
std::string obstacle_text(const Finding& finding);
/// What would take the object off the heap; may be empty.
std::string help_text(const Finding& finding, const Explanation& explanation);
/// "lock (elidable; C2 elides it)".
std::string lock_text(const LockFinding& finding);
Span verdict_span(const analysis::Site& site);

}  // namespace jescape::report
