// Which version of a source file a session's classes were compiled from.
//
// A class file has no checksum of its source. Times say which version to try first, and source/matching/ says
// whether it fits.
#pragma once

#include <map>

#include "driver/file_findings.h"
#include "lsp/text/saved_texts.h"

namespace jescape::lsp {

/// A source file and its classes.
struct Unit {
  /// Sorted by name; empty if it has none.
  std::vector<const classfile::Class*> classes;
  /// Null if no version fits them.
  SharedText file;
  /// Of `file`.
  driver::CheckedSource source;
};

class CompiledTexts {
 public:
  CompiledTexts(driver::Session& session, SavedTexts& saved) : session_(session), saved_(saved) {}

  Unit unit_at(const std::string& path);

  /// For a link. A file that is older than its class is taken on trust, which spares reading its other
  /// classes.
  Spot spot_of(classfile::Place place);
  /// For what is shown on the line.
  Spot checked_spot_of(classfile::Place place);

 private:
  std::vector<const classfile::Class*> classes_of(const SavedText& file);
  /// Empty unless the class is the input's, and its source is on disk.
  std::string path_of(const classfile::Class& type);
  llvm::sys::TimePoint<> build_time_of(const classfile::Class& type) const;

  driver::Session& session_;
  SavedTexts& saved_;
  /// Both by path.
  std::map<std::string, SharedText> checked_;
  std::map<std::string, SharedText> trusted_;
};

}  // namespace jescape::lsp
