// A program that is being worked on, with its analysis and its sources. Every front end, and every command,
// gets its verdicts and forecasts through one of these.
//
// Invariant: all that it hands out points into it, and is freed with it. It prints nothing.
#pragma once

#include <llvm/Support/Error.h>

#include <functional>
#include <list>
#include <memory>
#include <vector>

#include "alloc-model/forecast/forecast.h"
#include "analysis/analysis.h"
#include "classfile/program.h"
#include "driver/settings.h"
#include "ir/functions.h"
#include "source/sources.h"

namespace jescape::driver {

/// The settings with each root of a project replaced by its classes, libraries and sources.
llvm::Expected<Settings> expand_projects(const Settings& settings);

/// Gives what is told how far a long step, such as "analysing", has come.
using ProgressFor = std::function<Progress(llvm::StringRef step)>;

class Session {
 public:
  /// Indexes the inputs, where the root of a Maven or Gradle project stands for its classes and sources.
  /// For a second program, pass a copy of the settings with other inputs.
  static llvm::Expected<std::unique_ptr<Session>> open(const Settings& settings,
                                                       ProgressFor progress_for = {});

  /// With the roots of projects replaced by what they hold.
  const Settings& settings() const { return settings_; }
  classfile::Program& program() { return *program_; }
  ir::Functions& functions() { return functions_; }
  analysis::Analysis& analysis() { return analysis_; }
  source::Sources& sources() { return *sources_; }
  classfile::World world() const;
  /// For the session's JDK and its JVM flags.
  llvm::Expected<alloc_model::C2Rules> c2_rules() const;

  /// One for each set of rules, so that what it has compiled serves later questions too.
  alloc_model::Forecaster& forecaster(const alloc_model::C2Rules& rules);

  /// All classes of the input, sorted by name.
  llvm::Expected<std::vector<const classfile::Class*>> load_classes();
  llvm::Expected<std::vector<analysis::MethodResult>> scan(
      llvm::ArrayRef<const classfile::Method*> methods, analysis::Captors captors = analysis::Captors::Find);
  std::vector<alloc_model::MethodFates> fates_of(llvm::ArrayRef<analysis::MethodResult> results,
                                                 const alloc_model::C2Rules& rules);

  struct Detail {
    alloc_model::Listing listing = {};
    /// Whether to tell what could be on the stack from the rest of the heap.
    bool is_judged = false;
  };
  std::vector<alloc_model::MethodForecast> forecast(llvm::ArrayRef<const classfile::Method*> methods,
                                                    const alloc_model::C2Rules& rules, Detail detail);

  Progress progress(llvm::StringRef step) const { return progress_for_ ? progress_for_(step) : Progress(); }

  /// Those of its projects and its program so far, and the classes that were missed and how to supply them.
  std::vector<std::string> warnings() const;

 private:
  Session(Settings settings, std::unique_ptr<classfile::Program> program,
          std::unique_ptr<source::Sources> sources, ProgressFor progress_for);

  Settings settings_;
  ProgressFor progress_for_;
  std::unique_ptr<classfile::Program> program_;
  std::unique_ptr<source::Sources> sources_;
  ir::Functions functions_;
  analysis::Analysis analysis_;
  std::list<alloc_model::Forecaster> forecasters_;
};

}  // namespace jescape::driver
