#include "source/sources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <map>
#include <mutex>
#include <set>

#include "classfile/files/zip/zip_archive.h"
#include "classfile/limits.h"
#include "classfile/names.h"
#include "source/lexing/lexer.h"
#include "source/line.h"
#include "support/error.h"
#include "support/input_files.h"
#include "support/system/paths.h"

namespace jescape::source {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// A folder or an archive of sources.
class Root {
 public:
  static llvm::Expected<Root> open(const std::string& location) {
    Root root;
    root.location_ = location;
    fs::file_status status;
    if (std::error_code error = fs::status(location, status))
      return make_error("--source " + location + ": " + error.message());
    if (fs::is_directory(status)) {
      note_inputs_below(location, is_source_name);
      return root;
    }
    if (language_of(location))
      return make_error("--source " + location + ": name the folder that holds the sources, not a file");
    if (llvm::Error error = root.open_archive()) return in_context("--source " + location, std::move(error));
    return root;
  }

  const std::string& location() const { return location_; }

  bool has(const std::string& relative) const {
    return archive_ ? entries_.contains(relative) : fs::is_regular_file(disk_path(relative));
  }

  /// Null if it cannot be read, which `problem` then says.
  const SourceFile* read(const std::string& relative) {
    auto [entry, is_new] = files_.try_emplace(relative);
    if (!is_new) return entry->second.get();
    llvm::Expected<std::string> text = read_text(relative);
    if (!text) {
      problem_ = llvm::toString(text.takeError());
      return nullptr;
    }
    entry->second = std::make_unique<SourceFile>(
        SourceFile{archive_ ? "" : disk_path(relative), relative, std::move(*text), {}});
    entry->second->lines = split_lines(entry->second->text);
    return entry->second.get();
  }

  /// The paths of all source files, by file name.
  const std::map<std::string, std::set<std::string>>& listing(llvm::StringRef ignored) {
    if (listing_) return *listing_;
    listing_.emplace();
    for (const auto& entry : entries_) list(entry.getKey());
    if (archive_) return *listing_;
    const std::size_t prefix = llvm::StringRef(location_).rtrim('/').size();
    std::error_code error;
    for (fs::recursive_directory_iterator entry(location_, error, /*follow_symlinks=*/false), end;
         entry != end; entry.increment(error)) {
      if (error) problem_ = "cannot list " + entry->path() + ": " + error.message();
      const bool is_folder = entry->type() == fs::file_type::directory_file;
      if (path::filename(entry->path()).starts_with(".") ||
          (is_folder && !ignored.empty() && fs::equivalent(entry->path(), ignored))) {
        entry.no_push();
      } else if (language_of(entry->path()) && fs::is_regular_file(entry->path())) {
        list(llvm::StringRef(entry->path()).drop_front(prefix).ltrim('/'));
      }
    }
    return *listing_;
  }

  const std::map<std::string, std::unique_ptr<SourceFile>>& files() const { return files_; }
  const std::string& problem() const { return problem_; }

 private:
  llvm::Error open_archive() {
    auto buffer = read_file(location_);
    if (!buffer) return llvm::errorCodeToError(buffer.getError());
    mapped_ = std::move(*buffer);
    archive_ =
        std::make_unique<classfile::ZipArchive>(location_, llvm::arrayRefFromStringRef(mapped_->getBuffer()));
    auto entries = archive_->list();
    if (!entries) return entries.takeError();
    for (const classfile::File& entry : *entries) {
      // A name must not lead out of the folder of a copy.
      if (stays_below(entry.path)) entries_.try_emplace(entry.path, entry);
    }
    return llvm::Error::success();
  }

  void list(llvm::StringRef relative) {
    if (language_of(relative)) (*listing_)[path::filename(relative).str()].insert(relative.str());
  }

  std::string disk_path(llvm::StringRef relative) const {
    return path::remove_leading_dotslash(llvm::StringRef(location_).rtrim('/').str() + "/" + relative.str())
        .str();
  }

  llvm::Expected<std::string> read_text(const std::string& relative) const {
    if (archive_) {
      const classfile::File& entry = entries_.at(relative);
      auto bytes = archive_->read(entry, classfile::limits::entry_bytes, *arena_);
      if (!bytes) return in_context(archive_->location_of(entry), bytes.takeError());
      return llvm::toStringRef(*bytes).str();
    }
    const auto buffer = read_file(disk_path(relative));
    if (!buffer) return make_error("cannot read " + disk_path(relative) + ": " + buffer.getError().message());
    return (*buffer)->getBuffer().str();
  }

  std::string location_;
  std::unique_ptr<llvm::MemoryBuffer> mapped_;
  std::unique_ptr<classfile::ZipArchive> archive_;
  std::unique_ptr<Arena> arena_ = std::make_unique<Arena>();
  llvm::StringMap<classfile::File> entries_;
  std::optional<std::map<std::string, std::set<std::string>>> listing_;
  std::map<std::string, std::unique_ptr<SourceFile>> files_;
  std::string problem_;
};

/// Among the files of that name, those in the package's folder, or else those that declare the package.
std::vector<const SourceFile*> candidates(Root& root, const std::string& expected, llvm::StringRef ignored) {
  const auto& listing = root.listing(ignored);
  const auto namesakes = listing.find(path::filename(expected).str());
  if (namesakes == listing.end()) return {};
  const llvm::StringRef package = path::parent_path(expected);
  const auto is_in_folder = [&](const std::string& relative) {
    return !package.empty() && relative.ends_with("/" + expected);
  };
  const bool by_folder = llvm::any_of(namesakes->second, is_in_folder);
  std::vector<const SourceFile*> found;
  for (const std::string& relative : namesakes->second) {
    const SourceFile* file = !by_folder || is_in_folder(relative) ? root.read(relative) : nullptr;
    if (!file) continue;
    const auto declares = [&] {
      return declared_package(lex(file->text, *language_of(relative))) == package;
    };
    if ((by_folder && namesakes->second.size() == 1) || declares()) found.push_back(file);
  }
  return found;
}

}  // namespace

bool is_source_name(llvm::StringRef name) {
  return language_of(name) || name.ends_with(".groovy") || name.ends_with(".clj");
}

std::string expected_path(const classfile::Class& type) {
  if (!type.source_file.empty()) return classfile::source_path(type);
  return classfile::to_utf8(type.name.take_front(type.name.find('$', type.package().size() + 2))) + ".java";
}

std::string SourceFile::line_text(std::uint32_t line) const {
  if (line == 0 || line > lines.size()) return "";
  llvm::StringRef bytes = lines[line - 1];
  if (line == 1) bytes.consume_front("\xef\xbb\xbf");
  return is_utf8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
}

std::string SourceFile::excerpt(std::uint32_t line) const {
  return llvm::StringRef(line_text(line)).trim().str();
}

struct Sources::State {
  std::vector<Root> roots;
  std::string ignored;
  std::mutex mutex;
  llvm::StringMap<const SourceFile*> found;

  const SourceFile* search(const std::string& expected) {
    if (!stays_below(expected)) return nullptr;
    for (Root& root : roots) {
      if (is_source_name(expected) && root.has(expected)) return root.read(expected);
    }
    for (Root& root : roots) {
      const std::vector<const SourceFile*> files = candidates(root, expected, ignored);
      if (files.empty()) continue;
      const auto is_copy = [&](const SourceFile* file) { return file->text == files.front()->text; };
      return llvm::all_of(files, is_copy) ? files.front() : nullptr;
    }
    return nullptr;
  }
};

Sources::Sources(std::unique_ptr<State> state) : state_(std::move(state)) {}
Sources::~Sources() = default;

llvm::Expected<std::unique_ptr<Sources>> Sources::open(llvm::ArrayRef<std::string> roots) {
  auto state = std::make_unique<State>();
  for (const std::string& location : roots) {
    if (llvm::any_of(state->roots,
                     [&](const Root& root) { return fs::equivalent(root.location(), location); }))
      continue;
    llvm::Expected<Root> root = Root::open(location);
    if (!root) return root.takeError();
    state->roots.push_back(std::move(*root));
  }
  return std::unique_ptr<Sources>(new Sources(std::move(state)));
}

bool Sources::empty() const { return state_->roots.empty(); }

void Sources::ignore(llvm::StringRef folder) {
  state_->ignored = folder;
  note_no_inputs_below(folder.str());
}

llvm::Expected<std::vector<const SourceFile*>> Sources::read_all() {
  const std::lock_guard lock(state_->mutex);
  std::vector<const SourceFile*> all;
  for (Root& root : state_->roots) {
    for (const auto& [name, paths] : root.listing(state_->ignored)) {
      for (const std::string& relative : paths) root.read(relative);
    }
    if (!root.problem().empty()) return make_error(root.problem());
    for (const auto& [relative, file] : root.files()) all.push_back(file.get());
  }
  return all;
}

const SourceFile* Sources::find(const classfile::Class& type) {
  if (empty() || type.kind != classfile::ClassKind::Ordinary) return nullptr;
  const std::string expected = expected_path(type);
  const std::lock_guard lock(state_->mutex);
  const auto [entry, is_new] = state_->found.try_emplace(expected);
  if (is_new) entry->second = state_->search(expected);
  return entry->second;
}

std::string Sources::path_of(const classfile::Class& type) {
  if (const SourceFile* file = find(type); file && !file->disk_path.empty()) return file->disk_path;
  return type.source_file.empty() ? classfile::to_utf8(type.name) + ".class" : classfile::source_path(type);
}

std::string Sources::location_of(classfile::Place place) {
  const std::optional<std::uint32_t> line = source_line(place);
  return path_of(*place.method->owner) + (line ? ":" + std::to_string(*line) : "");
}

}  // namespace jescape::source
