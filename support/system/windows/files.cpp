#include "support/system/files.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>

#include <algorithm>
#include <tuple>

#include "support/system/paths.h"
#include "support/system/windows/api.h"

namespace jescape {
namespace {

namespace fs = llvm::sys::fs;

llvm::sys::TimePoint<> time_of(LARGE_INTEGER time) {
  using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
  constexpr std::chrono::seconds from_1601_to_1970{11'644'473'600};
  // A file system leaves zero for a time that it does not keep.
  return llvm::sys::TimePoint<>(std::max(Ticks(time.QuadPart) - from_1601_to_1970, Ticks::zero()));
}

}  // namespace

std::string resolve_links(llvm::StringRef path) {
  // Windows itself takes `..` out before it looks at any link.
  std::string whole = absolute_path(path);
  for (llvm::StringRef start = whole; !start.empty(); start = llvm::sys::path::parent_path(start)) {
    if (llvm::SmallString<128> real; !fs::real_path(start, real))
      return normal_path(real.str().rtrim("/\\").str() + "/" + whole.substr(start.size()));
  }
  return whole;
}

llvm::Expected<fs::file_t> open_without_waiting(const std::string& path) {
  return fs::openNativeFileForRead(path);
}

llvm::sys::TimePoint<> arrival_of(const std::string& path) {
  std::optional<fs::file_t> file = llvm::expectedToOptional(fs::openNativeFileForRead(path));
  if (!file) return {};
  const auto closer = llvm::make_scope_exit([&] { std::ignore = fs::closeFile(*file); });
  FILE_BASIC_INFO times;
  if (!GetFileInformationByHandleEx(*file, FileBasicInfo, &times, sizeof times)) return {};
  return std::max({time_of(times.CreationTime), time_of(times.ChangeTime), time_of(times.LastWriteTime)});
}

/// A file takes its folder's rules.
void inherit_access(int /*descriptor*/, const fs::file_status& /*old*/) {}

}  // namespace jescape
