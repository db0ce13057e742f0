// One of the versions that the gate compares.
#pragma once

#include <memory>

#include "alloc-model/forecast/costs/cost_graph.h"
#include "driver/session.h"
#include "gate/comparison.h"
#include "gate/recording/capture.h"

namespace jescape::driver {

/// Whether the path names a file that starts as a baseline does.
bool is_baseline_file(const std::string& path);

/// One version of the program: inputs to analyse, or a baseline file.
class Side {
 public:
  /// Reads a baseline, or indexes the inputs.
  static llvm::Expected<Side> open(const Settings& settings, ProgressFor progress_for = {});

  bool is_baseline() const { return !session_ && !snapshot_.live_is_analysed; }
  /// Known before the analysis, so that a baseline that does not fit is refused at once.
  const gate::Conditions& conditions() const { return snapshot_.conditions; }

  /// Refuses a project that is not built in full, and classes that are not those of their sources.
  llvm::Error analyse(gate::Scope scope);
  /// Takes the classes as they are. Not for a baseline, and nor is `session`.
  llvm::Error analyse_as_built(gate::Scope scope);
  /// Frees all but what a base needs: its snapshot and its warnings.
  void keep_only_snapshot();
  Session& session() { return *session_; }
  const gate::Snapshot& snapshot() const { return snapshot_; }
  source::Sources& sources() { return session_ ? session_->sources() : *no_sources_; }
  std::vector<std::string> warnings() const;

 private:
  std::unique_ptr<Session> session_;
  std::unique_ptr<alloc_model::CostGraph> costs_;
  gate::Snapshot snapshot_;
  std::unique_ptr<source::Sources> no_sources_ = llvm::cantFail(source::Sources::open({}));
  std::vector<std::string> last_warnings_;
};

/// Analyses both as far as their difference calls for, one at a time.
llvm::Expected<gate::Comparison> compare_sides(Side& base, Side& head, const gate::Policy& policy);

/// That of jescape.toml, with the entry points of `--hot`.
gate::Policy policy_of(const Settings& settings);

}  // namespace jescape::driver
