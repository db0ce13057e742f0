// Findings by source file.
//
// Invariant: nothing is placed on a file's lines unless `check_source` finds no problem with it.
#pragma once

#include <string>
#include <vector>

#include "driver/findings.h"
#include "ir/functions.h"
#include "source/matching/match.h"
#include "source/sources.h"

namespace jescape::driver {

struct FileFindings {
  /// `com/acme/Checkout.java`.
  std::string path;
  /// Null if it was not found.
  const source::SourceFile* file = nullptr;
  std::vector<const classfile::Class*> classes;
  /// By line.
  std::vector<Finding> sites;
  std::vector<LockFinding> locks;

  bool empty() const { return sites.empty() && locks.empty(); }
};

/// Each run of locks of one method and line that read the same, as its first and its length.
std::vector<std::pair<LockFinding, std::size_t>> count_alike(llvm::ArrayRef<LockFinding> locks);

void sort_by_file_and_line(Findings& findings);

/// One for the file of each class, sorted by path.
std::vector<FileFindings> group_by_file(const Findings& findings, source::Sources& sources);

struct SourceProblem {
  enum class Kind : std::uint8_t { None, NotFound, NoLines, Unreadable, Mismatch };
  Kind kind = Kind::None;
  /// "the source does not match the classes...".
  std::string message;

  explicit operator bool() const { return kind != Kind::None; }
};

struct CheckedSource {
  SourceProblem problem;
  source::LexedSource lexed;
  /// Lines whose sites are in code that is not written there.
  llvm::DenseSet<std::uint32_t> generated_lines;
};

/// Safe to use from any thread.
CheckedSource check_source(const FileFindings& findings, ir::Functions& functions);

}  // namespace jescape::driver
