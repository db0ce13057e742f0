// What `check` and `diff` would fail on.
#pragma once

#include "driver/settings.h"
#include "lsp/notes/notes.h"

namespace jescape::lsp {

struct Judgement {
  std::vector<Problem> problems;
  /// Why the baseline was not compared with, so that only promises were checked; else empty.
  std::string baseline_fault;
};

/// The projects among the inputs are expanded already. An error is about the classes.
llvm::Expected<Judgement> judge(const driver::Settings& settings, SavedTexts& saved);

}  // namespace jescape::lsp
