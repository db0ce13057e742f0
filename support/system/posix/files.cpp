#include "support/system/files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

namespace jescape {
namespace {

/// Of links that lead to links. A ring of them ends here, and is then an error of whoever opens the path.
constexpr unsigned max_links = 8;

/// Unlike `realpath`, it follows a link whose target is missing.
std::filesystem::path follow(const std::filesystem::path& path, unsigned links_left) {
  std::error_code ignored;
  std::filesystem::path reached;
  for (const std::filesystem::path& part : std::filesystem::absolute(path, ignored)) {
    reached = (reached / part).lexically_normal();
    if (links_left > 0 && std::filesystem::is_symlink(reached, ignored))
      reached =
          follow(reached.parent_path() / std::filesystem::read_symlink(reached, ignored), links_left - 1);
  }
  return reached;
}

llvm::sys::TimePoint<> time_of(timespec time) { return llvm::sys::toTimePoint(time.tv_sec, time.tv_nsec); }

}  // namespace

std::string resolve_links(llvm::StringRef path) { return follow(path.str(), max_links); }

llvm::Expected<llvm::sys::fs::file_t> open_without_waiting(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  return descriptor;
}

llvm::sys::TimePoint<> arrival_of(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return {};
#ifdef __APPLE__
  return std::max(time_of(status.st_ctimespec), time_of(status.st_mtimespec));
#else
  return std::max(time_of(status.st_ctim), time_of(status.st_mtim));
#endif
}

void inherit_access(int descriptor, const llvm::sys::fs::file_status& old) {
  // Only root can give a file away, and some file systems have no permissions.
  std::ignore = llvm::sys::fs::changeFileOwnership(descriptor, old.getUser(), old.getGroup());
  std::ignore = llvm::sys::fs::setPermissions(descriptor, old.permissions());
}

}  // namespace jescape
