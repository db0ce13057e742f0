// What `diff`, `baseline` and `check` share: opening a side, and writing the answer.
#pragma once

#include "cli/command.h"
#include "driver/side.h"
#include "gate/comparison.h"

namespace jescape::cli {

using driver::policy_of;
using driver::Side;

/// As `open_session`.
llvm::Expected<Side&> open_side(const Settings& settings);

/// The options and the writing of a Comparison.
class GateOutput {
 public:
  void declare(Options& options);
  llvm::Expected<ExitStatus> write(const Settings& settings, const gate::Comparison& comparison,
                                   Side& head) const;

 private:
  std::string markdown_file_;
  std::string sarif_file_;
  std::string source_url_;
  bool all_ = false;
};

}  // namespace jescape::cli
