// What scan, explain, annotate and report show: the chosen sites and locks, with their costs.
#pragma once

#include <llvm/Support/Error.h>

#include <limits>

#include "driver/selection.h"
#include "driver/session.h"

namespace jescape::driver {

struct Finding {
  const analysis::Site* site = nullptr;
  /// Null unless it was asked for.
  const alloc_model::SiteFate* fate = nullptr;
  /// The shallow size, where it is a constant.
  std::optional<std::uint64_t> bytes;
  /// Of its method, as CallRates guesses it where fates were asked for.
  float call_rate = 1;
};

struct LockFinding {
  const analysis::Lock* lock = nullptr;
  /// By C2. Nothing unless all fates were asked for.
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

inline constexpr unsigned by_size_of_input = std::numeric_limits<unsigned>::max();

enum class Fates : std::uint8_t {
  None,
  /// Of the NoEscape sites if they are few; else none until `add_fates` is asked for them.
  OfFewNoEscape,
  /// Most methods have no such site, and then need no forecast.
  OfNoEscape,
  All,
};

/// What costs extra work.
struct Wanted {
  Fates fates = Fates::All;
  /// How many calls above the selection to look for `captured_by`.
  unsigned caller_levels = by_size_of_input;
};

llvm::Expected<Findings> collect_findings(Session& session, const Selected& selected, Wanted wanted = {});

/// Gives those of `sites` that have no fate theirs.
void add_fates(Session& session, Findings& findings, llvm::ArrayRef<Finding*> sites);

}  // namespace jescape::driver
