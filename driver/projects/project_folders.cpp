#include "driver/projects/project_folders.h"

#include <llvm/ADT/STLExtras.h>

#include "source/sources.h"

namespace jescape::driver {
namespace {

namespace fs = std::filesystem;

bool holds(const fs::path& folder, bool (*is_wanted)(llvm::StringRef name)) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path& path = entry->path();
    if (is_wanted(path.filename().string()) && path.stem() != "module-info" && path.stem() != "package-info")
      return true;
  }
  return false;
}

}  // namespace

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string tidy(const fs::path& path) {
  // Behind a link, `..` does not undo the name before it.
  const fs::path normal = (path / "").lexically_normal();
  if (llvm::is_contained(path, "..") && identity_of(normal) != identity_of(path)) return identity_of(path);
  return normal.has_filename() ? normal : normal.parent_path();
}

fs::path identity_of(const fs::path& path) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  return real.has_filename() ? real : real.parent_path();
}

std::vector<fs::path> folders_in(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code ignored;
    if (entry->is_directory(ignored) && !entry->path().filename().string().starts_with('.'))
      found.push_back(entry->path());
  }
  llvm::sort(found);
  return found;
}

bool holds_a_class(const fs::path& folder) {
  return holds(folder, [](llvm::StringRef name) { return name.ends_with(".class"); });
}

bool holds_a_source(const fs::path& folder) { return holds(folder, source::is_source_name); }

bool is_for_testing(const std::string& name) {
  const llvm::StringRef text = name;
  // Not `latest`.
  return text.starts_with("test") || text.contains("Test") || text.contains("-test") ||
         text.ends_with("tests") || text.contains_insensitive("jmh") || text.contains_insensitive("bench") ||
         llvm::is_contained({"it", "itest", "inttest", "e2e", "integration"}, text);
}

void add_folder(std::vector<std::string>& list, const fs::path& folder) {
  std::error_code ignored;
  if (fs::is_directory(folder, ignored) && !llvm::is_contained(list, tidy(folder)))
    list.push_back(tidy(folder));
}

}  // namespace jescape::driver
