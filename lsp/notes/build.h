// One state of a project's classes, and the notes on its files.
#pragma once

#include <llvm/ADT/StringSet.h>

#include "lsp/notes/compiled_texts.h"
#include "lsp/notes/line_facts.h"
#include "lsp/notes/notes.h"
#include "lsp/notes/recording.h"
#include "source/lexing/declarations.h"

namespace jescape::lsp {

class Build {
 public:
  static llvm::Expected<std::unique_ptr<Build>> open(const driver::Settings& settings, SavedTexts& saved);

  llvm::Expected<FileNotes> notes_on(const std::string& path);

  /// A class file of the input that was met so far and cannot be read, as while it is being written.
  std::string damage() const;
  /// Whether one of these classes was needed so far, and is not there.
  bool lacks_any(const llvm::StringSet<>& names) const;
  llvm::ArrayRef<llvm::StringRef> class_names() const { return session_->program().input_names(); }
  /// Why the recording cannot be read; else empty.
  const std::string& recording_fault() const { return recording_fault_; }
  std::vector<std::string> warnings() const;
  const std::string& jdk_home() const { return session_->program().jdk().home; }

 private:
  Build(std::unique_ptr<driver::Session> session, const alloc_model::C2Rules& rules, SavedTexts& saved);

  /// If not, the method gets estimates.
  bool is_measured(const classfile::Class* owner, llvm::StringRef method) const;
  std::map<std::uint32_t, LineFacts> facts_of(const driver::Findings& findings,
                                              const driver::LineCosts& estimates,
                                              const std::string& path) const;
  std::vector<Lens> lenses_of(llvm::ArrayRef<const classfile::Method*> methods,
                              const source::Declarations& declarations);

  std::unique_ptr<driver::Session> session_;
  alloc_model::Forecaster& forecaster_;
  CompiledTexts texts_;
  std::optional<Recording> recording_;
  std::string recording_fault_;
};

}  // namespace jescape::lsp
