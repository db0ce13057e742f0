// Tells when a project's build has changed, by the sizes and times of its files, which works on any system
// and any file system.
//
// A survey of all files is dear, so it is made seldom while nothing moves. The classes of the open sources
// are few and the likeliest to change, so they are looked at on every call.
#pragma once

#include <llvm/ADT/StringSet.h>

#include <chrono>
#include <map>
#include <optional>

#include "lsp/following/project.h"
#include "lsp/text/stamp.h"

namespace jescape::lsp {

using Clock = std::chrono::steady_clock;

/// For how long after a change a build may still be writing.
inline constexpr Clock::duration patience = std::chrono::seconds(2);

struct Survey {
  /// Nothing if there is a `fault`, such as that the project is not built.
  std::optional<driver::Settings> settings;
  std::string fault;
  /// Of all that the answers depend on.
  std::uint64_t fingerprint = 0;
};

class Watcher {
 public:
  Watcher(Options options, std::string root) : options_(std::move(options)), root_(std::move(root)) {}

  /// The paths of the open sources.
  void watch(llvm::ArrayRef<std::string> sources);
  /// There is word of a change, which counts as one to a watched file.
  void hurry() { is_urgent_ = true; }
  /// True if `current` is now another. A change to other files than the watched counts once it has come to
  /// rest.
  bool find_new_build();

  const Survey& current() const { return current_; }

 private:
  Survey survey();
  void add_file(const std::string& path, Stamp stamp, std::uint64_t& fingerprint);
  void add_files(const std::string& path, std::uint64_t& fingerprint);
  bool is_class_of_open_source(llvm::StringRef path) const;

  Options options_;
  std::string root_;
  /// `Checkout`, for Checkout.java.
  llvm::StringSet<> stems_;
  std::map<std::string, Stamp> watched_;
  bool is_urgent_ = true;
  Survey current_;
  std::uint64_t last_seen_ = 0;
  Clock::time_point last_motion_;
  Clock::time_point next_survey_;
};

}  // namespace jescape::lsp
