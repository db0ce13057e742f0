#include "lsp/following/watcher.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include "classfile/files/class_path.h"
#include "classfile/files/folder.h"

namespace jescape::lsp {
namespace {

using namespace std::chrono_literals;

/// The least pause between two surveys, while files change and while they do not.
constexpr Clock::duration pause_in_motion = 50ms, pause_at_rest = 1s;
/// And as a multiple of what a survey takes, so that a large project costs no more of a core.
constexpr unsigned surveys_in_motion = 4, surveys_at_rest = 100;

template <typename Texts>
std::uint64_t hash_of(const Texts& texts) {
  return llvm::hash_combine_range(texts.begin(), texts.end());
}

}  // namespace

void Watcher::watch(llvm::ArrayRef<std::string> sources) {
  llvm::StringSet<> stems;
  for (const std::string& source : sources) stems.insert(llvm::sys::path::stem(source));
  is_urgent_ |= llvm::any_of(stems.keys(), [&](llvm::StringRef stem) { return !stems_.contains(stem); });
  stems_ = std::move(stems);
  std::erase_if(watched_, [&](const auto& file) {
    return file.first.ends_with(".class") && !is_class_of_open_source(file.first);
  });
}

bool Watcher::is_class_of_open_source(llvm::StringRef path) const {
  llvm::StringRef name = llvm::sys::path::stem(path);
  // Kotlin's class for the functions of a file, and Scala's for an object.
  return stems_.contains(name) ||
         ((name.consume_back("Kt") || name.consume_back("$")) && stems_.contains(name));
}

void Watcher::add_file(const std::string& path, Stamp stamp, std::uint64_t& fingerprint) {
  // A sum, as a folder may be listed in any order.
  fingerprint += llvm::hash_combine(path, stamp.size, stamp.time.time_since_epoch().count());
  if (const auto found = watched_.find(path); found != watched_.end()) found->second = stamp;
}

void Watcher::add_files(const std::string& path, std::uint64_t& fingerprint) {
  if (!llvm::sys::fs::is_directory(path)) return add_file(path, stamp_of(path), fingerprint);
  const classfile::Folder folder(path);
  Arena names;
  const auto files = llvm::expectedToOptional(folder.list(classfile::is_class_or_jar, UINT64_MAX, names));
  if (!files) return;
  for (const classfile::File& file : *files) {
    const std::string location = folder.location_of(file);
    if (is_class_of_open_source(location)) watched_.try_emplace(location);
    add_file(location, stamp_of(location), fingerprint);
  }
}

Survey Watcher::survey() {
  // One that is gone stays watched, since a build may delete a class before it writes it.
  for (auto& [path, stamp] : watched_) stamp = stamp_of(path);
  Survey made;
  made.fault = llvm::toString(settings_of(options_, root_).moveInto(made.settings));
  made.fingerprint = llvm::hash_value(made.fault);
  if (!made.settings) return made;

  const driver::Settings& settings = *made.settings;
  made.fingerprint += llvm::hash_combine(hash_of(settings.sources), settings.jvm);
  std::vector<std::string> paths = {settings.config, settings.editor.profile, settings.editor.baseline};
  llvm::append_range(paths, settings.inputs);
  std::erase(paths, "");
  for (const std::string& path : paths) {
    if (llvm::sys::fs::is_regular_file(path)) watched_.try_emplace(path);
  }
  if (const auto libraries = llvm::expectedToOptional(classfile::expand_class_path(settings.classpath)))
    llvm::append_range(paths, *libraries);
  for (const std::string& path : paths) add_files(path, made.fingerprint);
  return made;
}

bool Watcher::find_new_build() {
  const bool is_urgent = std::exchange(is_urgent_, false) || llvm::any_of(watched_, [](const auto& file) {
                           return stamp_of(file.first) != file.second;
                         });
  const Clock::time_point start = Clock::now();
  if (!is_urgent && start < next_survey_) return false;

  Survey fresh = survey();
  const bool is_moving = std::exchange(last_seen_, fresh.fingerprint) != fresh.fingerprint;
  const Clock::duration cost = Clock::now() - start;
  if (is_moving) last_motion_ = start;
  // A build pauses between its steps, so the pace slackens only by and by.
  next_survey_ = start + cost +
                 std::clamp((start - last_motion_) / 2, std::max(pause_in_motion, surveys_in_motion * cost),
                            std::max(pause_at_rest, surveys_at_rest * cost));
  if (fresh.fingerprint == current_.fingerprint || (is_moving && !is_urgent)) return false;
  current_ = std::move(fresh);
  return true;
}

}  // namespace jescape::lsp
