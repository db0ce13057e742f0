// The options that commands share, from the command line and then from jescape.toml.
#pragma once

#include <cstdint>
#include <string>

#include "driver/settings.h"

namespace jescape::cli {

enum class ColorChoice : std::uint8_t { Auto, Always, Never };

struct Settings : driver::Settings {
  /// One of the command's formats.
  std::string format;
  /// Empty: standard output.
  std::string out;
  bool no_config = false;
  ColorChoice color = ColorChoice::Auto;
};

}  // namespace jescape::cli
