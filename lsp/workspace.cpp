#include "lsp/workspace.h"

#include <llvm/ADT/STLExtras.h>

#include "lsp/protocol/uris.h"
#include "support/system/files.h"

namespace jescape::lsp {
namespace {

/// Empty unless it is a source file.
std::string source_path_of(llvm::StringRef uri) {
  const std::optional<std::string> path = path_of_uri(uri);
  return path && source::language_of(*path) ? normal_path(*path) : "";
}

std::string identity_of(const std::string& path) { return path.empty() ? "" : resolve_links(path); }

void publish(const std::string& uri, json::Array diagnostics) {
  send_notification("textDocument/publishDiagnostics",
                    json::Object{{"uri", uri}, {"diagnostics", std::move(diagnostics)}});
}

}  // namespace

void Workspace::add_folder(llvm::StringRef uri) {
  const std::optional<std::string> path = path_of_uri(uri);
  if (path) follower_for(folders_.emplace_back(normal_path(*path)));
}

std::string Workspace::folder_around(llvm::StringRef path) const {
  std::string outermost;
  for (const std::string& folder : folders_) {
    if (is_within(path, folder) && (outermost.empty() || folder.size() < outermost.size()))
      outermost = folder;
  }
  return outermost;
}

Follower* Workspace::follower_for(const std::string& folder) {
  const std::string root = find_root(options_, folder, folder_around(folder));
  if (root.empty()) return nullptr;
  std::unique_ptr<Follower>& follower = followers_[identity_of(root)];
  if (!follower) follower = std::make_unique<Follower>(options_, root, listener_);
  return follower.get();
}

bool Workspace::open(llvm::StringRef uri, llvm::StringRef text) {
  const std::string path = source_path_of(uri);
  if (path.empty()) return true;
  close(uri);
  Document& document = documents_[identity_of(path)];
  document.buffer = {uri.str(), text.str()};
  document.path = path;
  document.follower = follower_for(llvm::sys::path::parent_path(path).str());
  if (document.follower) {
    document.follower->open(path);
  } else {
    document.notes.emplace();
  }
  move_diagnostics(identity_of(path));
  return document.follower || (!folders_.empty() && folder_around(path).empty());
}

void Workspace::change(llvm::StringRef uri, llvm::StringRef text) {
  Document* document = find(uri);
  if (!document) return;
  document->buffer.text = text;
  if (document->follower) document->follower->prefer(document->path);
  move_diagnostics(identity_of(document->path));
}

void Workspace::close(llvm::StringRef uri) {
  const auto closed = documents_.extract(identity_of(source_path_of(uri)));
  if (!closed) return;
  if (closed.mapped().follower) closed.mapped().follower->close(closed.mapped().path);
  move_diagnostics(closed.key());
}

void Workspace::hurry() {
  for (const auto& [root, follower] : followers_) follower->hurry();
}

Document* Workspace::find(llvm::StringRef uri) { return find_path(source_path_of(uri)); }

Document* Workspace::find_path(const std::string& path) {
  const auto found = documents_.find(identity_of(path));
  return found == documents_.end() ? nullptr : &found->second;
}

Placer Workspace::placer() const {
  return Placer([this](const std::string& identity) {
    const auto found = documents_.find(identity);
    return found == documents_.end() ? nullptr : &found->second.buffer;
  });
}

void Workspace::set_problems(const std::string& root, std::vector<Problem> problems) {
  problems_[root] = std::move(problems);
  publish_diagnostics();
}

void Workspace::move_diagnostics(const std::string& identity) {
  const auto is_in_file = [&](const auto& part) {
    return part.spot.file && part.spot.file->identity == identity;
  };
  const auto touches_file = [&](const Problem& each) {
    return is_in_file(each) || llvm::any_of(each.path, is_in_file);
  };
  if (llvm::any_of(problems_,
                   [&](const auto& project) { return llvm::any_of(project.second, touches_file); }))
    publish_diagnostics();
}

void Workspace::publish_diagnostics() {
  DiagnosticsByUri current;
  Placer lines = placer();
  for (const auto& [root, problems] : problems_) add_diagnostics(problems, lines, current);
  // These come first, as the client's spelling of a file and ours may be one to it.
  for (const auto& [uri, diagnostics] : published_) {
    if (!current.contains(uri)) publish(uri, json::Array());
  }
  for (const auto& [uri, diagnostics] : current) {
    if (published_[uri] != diagnostics) publish(uri, diagnostics);
  }
  published_ = std::move(current);
}

}  // namespace jescape::lsp
