// Which project a file belongs to, and what that consists of.
#pragma once

#include <llvm/Support/Error.h>

#include <string>

#include "driver/settings.h"

namespace jescape::lsp {

/// What the command line says, for every project.
struct Options {
  driver::Settings settings;
  bool reads_config = true;
};

/// The folder of the project that `folder` lies in; empty if there is none. It is looked for up to the root
/// of the git repository, or else up to `workspace`, unless that is empty.
std::string find_root(const Options& options, const std::string& folder, const std::string& workspace);

/// The jescape.toml that applies to the project; empty if there is none.
std::string config_of(const Options& options, const std::string& root);

/// As they are now, with the project's classes and sources in its place. It is an error if it is not built.
llvm::Expected<driver::Settings> settings_of(const Options& options, const std::string& root);

}  // namespace jescape::lsp
