// jescape.toml.
//
// Invariants: a key that is not understood is an error; paths in the file are relative to the file; and
// what the command line sets wins.
#pragma once

#include <llvm/Support/Error.h>

#include <string>

#include "driver/settings.h"

namespace jescape::driver {

inline constexpr const char* config_name = "jescape.toml";

/// The jescape.toml of this folder, or of the nearest above it in the same git repository; else empty.
std::string find_config();

/// Reads `settings.config`, and fills in what the settings leave open.
llvm::Error apply_config(Settings& settings);

}  // namespace jescape::driver
