// What the editor has open, and what is known of it.
//
// Invariant: nothing here waits for an analysis. One thread at a time may use it.
#pragma once

#include <map>
#include <memory>

#include "lsp/answers.h"
#include "lsp/following/follower.h"

namespace jescape::lsp {

struct Document {
  Buffer buffer;
  std::string path;
  /// Null if it is in no project.
  Follower* follower = nullptr;
  /// Nothing until its follower has spoken.
  std::optional<FileNotes> notes;
  /// The client has asked for these notes, and so should hear of the next.
  bool is_shown = false;
};

class Workspace {
 public:
  Workspace(Options options, Listener& listener) : options_(std::move(options)), listener_(listener) {}

  /// Starts to follow its project, if it is one.
  void add_folder(llvm::StringRef uri);
  /// False if it is a source in one of the folders, and in no project.
  bool open(llvm::StringRef uri, llvm::StringRef text);
  void change(llvm::StringRef uri, llvm::StringRef text);
  void close(llvm::StringRef uri);
  /// Some class has changed.
  void hurry();

  /// Null unless it is an open source file.
  Document* find(llvm::StringRef uri);
  Document* find_path(const std::string& path);
  Placer placer() const;

  void set_problems(const std::string& root, std::vector<Problem> problems);

 private:
  Follower* follower_for(const std::string& folder);
  std::string folder_around(llvm::StringRef path) const;
  void move_diagnostics(const std::string& identity);
  void publish_diagnostics();

  Options options_;
  Listener& listener_;
  std::vector<std::string> folders_;
  /// By SavedText::identity.
  std::map<std::string, Document> documents_;
  /// Both by the identity of the project's root.
  std::map<std::string, std::unique_ptr<Follower>> followers_;
  std::map<std::string, std::vector<Problem>> problems_;
  DiagnosticsByUri published_;
};

}  // namespace jescape::lsp
