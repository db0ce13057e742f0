// The options that commands share, from the command line and then from jescape.toml.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "driver/projects/project_layout.h"

namespace jescape::gate {
struct Policy;
}

namespace jescape::cli {

enum class ColorChoice : std::uint8_t { Auto, Always, Never };

struct Settings {
  std::vector<std::string> inputs;
  std::vector<std::string> classpath;
  /// Folders and `-sources.jar` files.
  std::vector<std::string> sources;
  /// Of the inputs that were the roots of projects, once those are expanded.
  std::vector<ProjectLayout> projects;
  std::string jdk;
  bool closed_world = false;
  /// JVM flags, as one command line.
  std::string jvm;
  /// One of the command's formats.
  std::string format;
  /// Empty: standard output.
  std::string out;
  ColorChoice color = ColorChoice::Auto;
  /// The jescape.toml that was read; empty if there is none.
  std::string config;
  /// The gate's tables of that file; null if there is none.
  std::shared_ptr<const gate::Policy> policy;
};

}  // namespace jescape::cli
