// Looking around in a project's folders. One that cannot be read counts as empty.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "driver/projects/path.h"

namespace jescape::driver {

/// As build tools name their folders.
inline constexpr std::array<const char*, 4> languages = {"java", "kotlin", "scala", "groovy"};

bool is_present(const Path& path);
/// Without `.`, and without a slash at the end.
std::string tidy(const Path& path);
/// The same for all spellings of a path.
Path identity_of(const Path& path);

/// Sorted, without hidden ones. They may be links.
std::vector<Path> folders_in(const Path& folder);

/// At any depth. `module-info` and `package-info` do not count.
bool holds_a_class(const Path& folder);
bool holds_a_source(const Path& folder);

/// Whether a folder, a source set or a variant of this name holds tests or benchmarks.
bool is_for_testing(const std::string& name);

/// Adds the folder if it exists and is not listed yet.
void add_folder(std::vector<std::string>& list, const Path& folder);

}  // namespace jescape::driver
