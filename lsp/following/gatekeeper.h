// Judges a project's builds on a thread of its own, since a comparison with a baseline takes all of the
// classes and hints must not wait for it.
#pragma once

#include <condition_variable>
#include <mutex>

#include "lsp/following/listener.h"
#include "lsp/following/watcher.h"

namespace jescape::lsp {

/// It must live until the process ends.
class Gatekeeper {
 public:
  Gatekeeper(std::string root, SavedTexts& saved, Listener& listener);

  /// Of those that wait, only the last is judged. With no settings there is no build, and so no problem.
  void submit(std::optional<driver::Settings> settings);
  /// The classes have changed, so what is being judged may be a mixture of two builds.
  void withdraw();

 private:
  [[noreturn]] void run();
  void judge_build(const std::optional<driver::Settings>& settings, std::uint64_t number);

  const std::string root_;
  SavedTexts& saved_;
  Listener& listener_;
  std::mutex mutex_;
  std::condition_variable has_news_;
  bool is_submitted_ = false;
  std::optional<driver::Settings> settings_;
  /// How many were withdrawn.
  std::uint64_t build_number_ = 0;
};

}  // namespace jescape::lsp
