// What a session is opened with: the options that all front ends share, and jescape.toml.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "driver/projects/project_layout.h"

namespace jescape::gate {
struct Policy;
}

namespace jescape::driver {

struct Settings {
  std::vector<std::string> inputs;
  std::vector<std::string> classpath;
  /// Folders and `-sources.jar` files.
  std::vector<std::string> sources;
  /// Of the inputs that were the roots of projects, once those are expanded.
  std::vector<ProjectLayout> projects;
  std::string jdk;
  bool closed_world = false;
  /// The open world was asked for, and so holds for a recorded program that is all in sight too.
  bool open_world = false;
  /// JVM flags, as one command line.
  std::string jvm;
  /// The entry points of the hot paths, as patterns of Selection::methods: those of `--hot` and of the file.
  std::vector<std::string> hot;
  /// The jescape.toml that was read; empty if there is none.
  std::string config;
  /// The gate's tables of that file; null if there is none.
  std::shared_ptr<const gate::Policy> policy;
  /// Its `[editor]` table: a recording and a baseline, each empty if it is not named.
  struct Editor {
    std::string profile;
    /// As `--sample-bytes`; 0 if it is not given.
    std::uint64_t sample_bytes = 0;
    std::string baseline;
  } editor;
  /// Of what was read for these settings.
  std::vector<std::string> warnings;
};

}  // namespace jescape::driver
