#include "lsp/following/follower.h"

#include "lsp/notes/build.h"
#include "support/error.h"
#include "support/system/memory.h"
#include "support/system/paths.h"
#include "support/threads/thread_pool.h"

namespace jescape::lsp {
namespace {

using namespace std::chrono_literals;

/// Between two looks at the files, while some are open and while none is.
constexpr Clock::duration short_pause = 15ms, long_pause = 250ms;
/// After the last hints: until the gate starts, and until the session is freed.
constexpr Clock::duration gate_delay = 200ms, session_life = 20s;

}  // namespace

Follower::Follower(const Options& options, const std::string& root, Listener& listener)
    : listener_(listener), watcher_(options, root), gatekeeper_(root, saved_, listener) {
  start_lasting_thread([](void* self) -> void* { static_cast<Follower*>(self)->run(); }, this);
}

Follower::~Follower() = default;

void Follower::open(const std::string& path) {
  const std::lock_guard lock(mutex_);
  inbox_.changes.emplace_back(path, true);
  inbox_.preferred = path;
  has_mail_.notify_one();
}

void Follower::close(const std::string& path) {
  const std::lock_guard lock(mutex_);
  inbox_.changes.emplace_back(path, false);
}

void Follower::prefer(const std::string& path) {
  const std::lock_guard lock(mutex_);
  inbox_.preferred = path;
}

void Follower::hurry() {
  const std::lock_guard lock(mutex_);
  inbox_.is_hurried = true;
}

void Follower::run() {
  for (bool is_busy = true;;) {
    read_inbox(is_busy ? 0ms : files_.empty() ? long_pause : short_pause);
    look_at_files();
    if (watcher_.find_new_build()) start_over();
    is_busy = note_next_file();
    if (!is_busy) use_idle_time();
  }
}

void Follower::read_inbox(Clock::duration longest_wait) {
  std::unique_lock lock(mutex_);
  has_mail_.wait_for(lock, longest_wait, [&] { return !inbox_.changes.empty(); });
  const Inbox inbox = std::exchange(inbox_, {});
  lock.unlock();
  if (!inbox.preferred.empty()) preferred_ = inbox.preferred;
  if (inbox.is_hurried) watcher_.hurry();
  for (const auto& [path, is_opened] : inbox.changes) {
    files_.erase(path);
    if (is_opened) files_[path];
  }
  if (!inbox.changes.empty()) watcher_.watch(llvm::to_vector(llvm::make_first_range(files_)));
}

void Follower::look_at_files() {
  for (auto& [path, file] : files_) {
    const Stamp stamp = stamp_of(path);
    const bool is_saved = std::exchange(file.stamp, stamp) != stamp;
    // A build may be reading this very version, and the next one may come before it ends.
    if (is_saved) saved_.versions_of(path);
    if ((file.state == State::Unmatched && is_saved) || (file.state == State::Deferred && !is_patient()))
      file.state = State::Due;
  }
}

void Follower::start_over() {
  build_.reset();
  gatekeeper_.withdraw();
  is_judged_ = false;
  for (auto& [path, file] : files_) file.state = State::Due;
  has_been_built_ |= watcher_.current().settings.has_value();
  last_work_ = Clock::now();
  if (has_been_built_) patience_ends_ = last_work_ + patience;
}

bool Follower::note_next_file() {
  const auto is_due = [](const auto& file) { return file.second.state == State::Due; };
  auto next = files_.find(preferred_);
  if (next == files_.end() || !is_due(*next)) next = llvm::find_if(files_, is_due);
  if (next == files_.end()) return false;
  deliver(next->first, notes_on(next->first), next->second);
  last_work_ = Clock::now();
  return true;
}

llvm::Expected<FileNotes> Follower::notes_on(const std::string& path) {
  const Survey& survey = watcher_.current();
  if (!survey.settings) return make_error(survey.fault);
  if (!build_) {
    driver::Settings settings = *survey.settings;
    const bool names_jdk = !settings.jdk.empty();
    if (!names_jdk) settings.jdk = jdk_home_;
    if (llvm::Error error = Build::open(settings, saved_).moveInto(build_)) return error;
    if (!names_jdk) jdk_home_ = build_->jdk_home();
    known_classes_.insert(build_->class_names().begin(), build_->class_names().end());
  }
  return build_->notes_on(path);
}

void Follower::deliver(const std::string& path, llvm::Expected<FileNotes> notes, OpenFile& file) {
  const std::string fault = notes ? build_->damage() : llvm::toString(notes.takeError());
  const bool is_matched = notes && notes->file;
  const bool seems_unfinished =
      !fault.empty() || (file.was_matched && !is_matched) || build_->lacks_any(known_classes_);
  if (seems_unfinished && is_patient()) {
    file.state = State::Deferred;
    return listener_.on_notes(path, std::nullopt);
  }
  file.state = is_matched ? State::Noted : State::Unmatched;
  file.was_matched = is_matched;
  if (!fault.empty()) listener_.on_message(MessageType::Warning, fault);
  if (!notes) return listener_.on_notes(path, FileNotes());
  if (!is_matched) report_unbuilt_module(path);
  listener_.on_notes(path, std::move(*notes));
  if (!build_->recording_fault().empty())
    listener_.on_message(MessageType::Warning, "hints are estimates: " + build_->recording_fault());
  for (const std::string& warning : build_->warnings()) listener_.on_message(MessageType::Info, warning);
}

void Follower::report_unbuilt_module(const std::string& path) {
  for (const driver::ProjectLayout& project : watcher_.current().settings->projects) {
    for (const driver::Module& module : project.modules) {
      const auto holds_file = [&](const std::string& sources) { return is_within(path, sources); };
      if (module.classes.empty() && llvm::any_of(module.written_sources(), holds_file))
        listener_.on_message(MessageType::Warning,
                             module.unbuilt_text() + "; run `" + project.build_command + "`");
    }
  }
}

void Follower::use_idle_time() {
  const Clock::duration idle = Clock::now() - last_work_;
  const Survey& survey = watcher_.current();
  const bool may_be_building =
      is_patient() &&
      (!survey.settings || llvm::any_of(llvm::make_second_range(files_),
                                        [](const OpenFile& file) { return file.state == State::Deferred; }));
  if (!is_judged_ && idle >= gate_delay && !may_be_building) {
    is_judged_ = true;
    if (!survey.settings) listener_.on_message(MessageType::Warning, survey.fault);
    gatekeeper_.submit(survey.settings);
  }
  if (build_ && idle >= session_life) {
    build_.reset();
    release_free_memory();
  }
}

}  // namespace jescape::lsp
