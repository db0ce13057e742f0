#include "lsp/notes/compiled_texts.h"

#include <llvm/Support/Path.h>

#include "driver/projects/build_check.h"
#include "source/lexing/marks.h"
#include "source/line.h"
#include "source/matching/edits.h"
#include "support/system/files.h"

namespace jescape::lsp {

using classfile::Class;

std::vector<const Class*> CompiledTexts::classes_of(const SavedText& file) {
  const llvm::StringRef name = llvm::sys::path::filename(file.path);
  const std::string package =
      source::declared_package(source::lex_marked(file.text, *source::language_of(name)));
  const std::string expected = (package.empty() ? "" : package + "/") + name.str();
  std::vector<const Class*> classes;
  for (const Class* type : session_.program().classes_in_package(package)) {
    if (type->origin == classfile::Origin::Input && source::expected_path(*type) == expected)
      classes.push_back(type);
  }
  // A test, or a copy for another platform, may have the name of the file that was compiled.
  const std::string owner = classes.empty() ? "" : path_of(*classes.front());
  if (!owner.empty() && resolve_links(owner) != file.identity) classes.clear();
  return classes;
}

std::string CompiledTexts::path_of(const Class& type) {
  const source::SourceFile* file =
      type.origin == classfile::Origin::Input ? session_.sources().find(type) : nullptr;
  return file && source::language_of(file->disk_path) ? file->disk_path : "";
}

llvm::sys::TimePoint<> CompiledTexts::build_time_of(const Class& type) const {
  return driver::build_time_of(*session_.program().catalog().find(type.name));
}

Unit CompiledTexts::unit_at(const std::string& path) {
  Unit unit;
  std::vector<SharedText> versions = saved_.versions_of(path);
  for (const SharedText& version : versions) {
    if (unit.classes.empty()) unit.classes = classes_of(*version);
  }
  if (unit.classes.empty()) return unit;

  const llvm::sys::TimePoint<> built = build_time_of(*unit.classes.front());
  std::ranges::stable_partition(versions,
                                [&](const SharedText& version) { return version->arrival <= built; });
  for (const SharedText& version : versions) {
    const source::SourceFile file{path, path, version->text, {}};
    driver::CheckedSource source =
        driver::check_source({.path = path, .file = &file, .classes = unit.classes, .sites = {}, .locks = {}},
                             session_.functions());
    const bool is_suspect = version != versions.front() || version->arrival > built;
    if (source.problem || !source::find_edit(source.lexed, *source::language_of(path), unit.classes,
                                             session_.functions(), is_suspect)
                               .empty())
      continue;
    // Its tokens must point into a text that lasts.
    source.lexed = source::lex_marked(version->text, *source::language_of(path));
    unit.file = version;
    unit.source = std::move(source);
    saved_.note_compiled(version);
    break;
  }
  checked_[path] = unit.file;
  return unit;
}

Spot CompiledTexts::spot_of(classfile::Place place) {
  const Class& owner = *place.method->owner;
  const std::string path = path_of(owner);
  if (path.empty() || checked_.contains(path)) return checked_spot_of(place);
  const auto [entry, is_new] = trusted_.try_emplace(path);
  if (is_new) {
    const std::vector<SharedText> versions = saved_.versions_of(path);
    if (!versions.empty() && versions.front()->arrival <= build_time_of(owner))
      entry->second = versions.front();
  }
  return entry->second ? Spot{entry->second, source::source_line(place).value_or(0)} : checked_spot_of(place);
}

Spot CompiledTexts::checked_spot_of(classfile::Place place) {
  const std::string path = path_of(*place.method->owner);
  if (path.empty()) return {};
  if (!checked_.contains(path)) checked_[path] = unit_at(path).file;
  return {checked_[path], source::source_line(place).value_or(0)};
}

}  // namespace jescape::lsp
