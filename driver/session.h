// The program that a command works on, with its analysis and its sources.
//
// Invariant: a Session lives until the process ends, since freeing it would only cost time.
#pragma once

#include <llvm/Support/Error.h>

#include <memory>
#include <vector>

#include "analysis/analysis.h"
#include "classfile/program.h"
#include "cli/settings.h"
#include "ir/functions.h"
#include "source/sources.h"

namespace jescape::cli {

/// The settings with each root of a project replaced by its classes, libraries and sources.
llvm::Expected<Settings> expand_projects(const Settings& settings);

class Session {
 public:
  /// Indexes the inputs, where the root of a Maven or Gradle project stands for its classes and sources.
  /// For a second program, pass a copy of the settings with other inputs.
  static llvm::Expected<Session&> open(const Settings& settings);

  /// With the roots of projects replaced by what they hold.
  const Settings& settings() const { return settings_; }
  classfile::Program& program() { return *program_; }
  ir::Functions& functions() { return functions_; }
  analysis::Analysis& analysis() { return analysis_; }
  report::Sources& sources() { return *sources_; }
  classfile::World world() const;

  /// All classes of the input, sorted by name.
  llvm::Expected<std::vector<const classfile::Class*>> load_classes();
  /// Analysis::scan, with a progress bar on a terminal.
  llvm::Expected<std::vector<analysis::MethodResult>> scan(llvm::ArrayRef<const classfile::Method*> methods);
  llvm::Expected<std::vector<analysis::MethodResult>> scan_all();

  /// Prints the program's warnings, and the classes that were missed and how to supply them, on standard
  /// error. Call it once, when the work is done.
  void print_warnings() const;

 private:
  Session(Settings settings, std::unique_ptr<classfile::Program> program,
          std::unique_ptr<report::Sources> sources);

  Settings settings_;
  std::unique_ptr<classfile::Program> program_;
  std::unique_ptr<report::Sources> sources_;
  ir::Functions functions_;
  analysis::Analysis analysis_;
};

}  // namespace jescape::cli
