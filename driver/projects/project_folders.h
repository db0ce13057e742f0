// Looking around in a project's folders. One that cannot be read counts as empty.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace jescape::driver {

/// As build tools name their folders.
inline constexpr std::array<const char*, 4> languages = {"java", "kotlin", "scala", "groovy"};

bool is_present(const std::filesystem::path& path);
/// Without `.`, and without a slash at the end.
std::string tidy(const std::filesystem::path& path);
/// The same for all spellings of a path.
std::filesystem::path identity_of(const std::filesystem::path& path);

/// Sorted, without hidden ones. They may be links.
std::vector<std::filesystem::path> folders_in(const std::filesystem::path& folder);

/// At any depth. `module-info` and `package-info` do not count.
bool holds_a_class(const std::filesystem::path& folder);
bool holds_a_source(const std::filesystem::path& folder);

/// Whether a folder, a source set or a variant of this name holds tests or benchmarks.
bool is_for_testing(const std::string& name);

/// Adds the folder if it exists and is not listed yet.
void add_folder(std::vector<std::string>& list, const std::filesystem::path& folder);

}  // namespace jescape::driver
