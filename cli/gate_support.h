// What `diff`, `baseline` and `check` share: reading a side, and writing the answer.
#pragma once

#include <memory>
#include <optional>

#include "cli/command.h"
#include "driver/session.h"
#include "gate/recording/capture.h"
#include "gate/comparison.h"

namespace jescape::cli {

/// Whether the path names a file that starts as a baseline does.
bool is_baseline_file(const std::string& path);

/// One version of the program: inputs to analyse, or a baseline file.
class Side {
 public:
  /// Reads a baseline, or indexes the inputs.
  static llvm::Expected<Side> open(const Settings& settings);

  bool is_baseline() const { return session_ == nullptr; }
  /// Known before the analysis, so that a baseline that does not fit is refused at once.
  const gate::Conditions& conditions() const { return snapshot_.conditions; }

  llvm::Error analyse(const gate::Scope& scope);
  const gate::Snapshot& snapshot() const { return snapshot_; }
  report::Sources& sources() { return session_ ? session_->sources() : *no_sources_; }
  void print_warnings() const;

 private:
  Session* session_ = nullptr;
  alloc_model::C2Rules rules_;
  gate::Snapshot snapshot_;
  std::unique_ptr<report::Sources> no_sources_;
};

/// The options and the writing of a Comparison.
class GateOutput {
 public:
  void declare(Options& options);
  llvm::Expected<ExitStatus> write(const Settings& settings, const gate::Comparison& comparison,
                                   Side& head) const;

 private:
  std::string markdown_file_;
  std::string sarif_file_;
  bool all_ = false;
};

const gate::Policy& policy_of(const Settings& settings);

}  // namespace jescape::cli
