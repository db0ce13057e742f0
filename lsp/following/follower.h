// Keeps the notes on a project's open files, and its problems, in step with its classes.
//
// Invariants: all its work is on threads of its own, so no call waits for an analysis; each file that is
// opened gets a call of `on_notes`; and what a build that is still running may explain is not reported until
// the files have been at rest for a while.
#pragma once

#include <condition_variable>
#include <mutex>

#include "lsp/following/gatekeeper.h"

namespace jescape::lsp {

class Build;

/// It must live until the process ends.
class Follower {
 public:
  Follower(const Options& options, const std::string& root, Listener& listener);
  ~Follower();

  /// A file that is open already is noted again.
  void open(const std::string& path);
  void close(const std::string& path);
  /// After a build, it comes first.
  void prefer(const std::string& path);
  /// Some class has changed.
  void hurry();

 private:
  enum class State : std::uint8_t {
    Due,
    Deferred,   ///< Its classes may be half written. It is due again when patience ends.
    Unmatched,  ///< It is due again when it is saved.
    Noted,
  };
  struct OpenFile {
    State state = State::Due;
    Stamp stamp;
    bool was_matched = false;
  };
  /// What the calls above have left for the thread.
  struct Inbox {
    /// In their order; true to open.
    std::vector<std::pair<std::string, bool>> changes;
    std::string preferred;
    bool is_hurried = false;
  };

  [[noreturn]] void run();
  void read_inbox(Clock::duration longest_wait);
  void look_at_files();
  void start_over();
  /// False if none is due.
  bool note_next_file();
  llvm::Expected<FileNotes> notes_on(const std::string& path);
  void deliver(const std::string& path, llvm::Expected<FileNotes> notes, OpenFile& file);
  void use_idle_time();
  void report_unbuilt_module(const std::string& path);
  bool is_patient() const { return Clock::now() < patience_ends_; }

  Listener& listener_;
  std::mutex mutex_;
  std::condition_variable has_mail_;
  Inbox inbox_;

  // The rest belongs to the thread.
  SavedTexts saved_;
  Watcher watcher_;
  Gatekeeper gatekeeper_;
  std::map<std::string, OpenFile> files_;
  std::string preferred_;
  std::unique_ptr<Build> build_;
  /// Once it is found, since finding it may start a JVM.
  std::string jdk_home_;
  /// Of all builds so far.
  llvm::StringSet<> known_classes_;
  bool has_been_built_ = false;
  bool is_judged_ = false;
  Clock::time_point last_work_;
  Clock::time_point patience_ends_;
};

}  // namespace jescape::lsp
