#include "driver/file_findings.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

#include "classfile/attributes.h"
#include "source/lexing/marks.h"
#include "source/line.h"
#include "support/parallel.h"

namespace jescape::driver {
namespace {

classfile::Place place_of(const Finding& finding) { return finding.site->place; }
classfile::Place place_of(const LockFinding& finding) { return finding.lock->place; }

template <typename Item>
void sort_by_line(std::vector<Item>& items) {
  std::vector<std::pair<std::optional<std::uint32_t>, Item>> keyed;
  keyed.reserve(items.size());
  for (const Item& item : items) keyed.emplace_back(source::source_line(place_of(item)), item);
  llvm::stable_sort(keyed, llvm::less_first());
  llvm::copy(llvm::make_second_range(keyed), items.begin());
}

bool lacks_lines(const FileFindings& findings) {
  return !findings.empty() && llvm::none_of(findings.classes, [](const classfile::Class* type) {
    return llvm::any_of(type->methods,
                        [](const classfile::Method& method) { return classfile::line_of({&method, 0}); });
  });
}

std::vector<FileFindings> split_by_file(const Findings& findings) {
  std::map<std::string, FileFindings> by_path;
  llvm::DenseMap<const classfile::Class*, FileFindings*> by_class;
  for (const classfile::Class* type : findings.classes) {
    FileFindings& file = by_path[source::expected_path(*type)];
    file.classes.push_back(type);
    by_class[type] = &file;
  }
  for (const Finding& each : findings.sites) by_class[each.site->place.method->owner]->sites.push_back(each);
  for (const LockFinding& each : findings.locks)
    by_class[each.lock->place.method->owner]->locks.push_back(each);

  std::vector<FileFindings> files;
  for (auto& [path, file] : by_path) {
    file.path = path;
    files.push_back(std::move(file));
  }
  parallel_for(files.size(), [&](std::size_t index) {
    sort_by_line(files[index].sites);
    sort_by_line(files[index].locks);
  });
  return files;
}

}  // namespace

std::vector<std::pair<LockFinding, std::size_t>> count_alike(llvm::ArrayRef<LockFinding> locks) {
  const auto key = [](const LockFinding& each) {
    return std::tuple(place_of(each).method, source::source_line(place_of(each)), each.lock->elidable,
                      each.elided);
  };
  std::vector<std::pair<LockFinding, std::size_t>> runs;
  for (const LockFinding& lock : locks) {
    if (runs.empty() || key(runs.back().first) != key(lock)) runs.emplace_back(lock, 0);
    ++runs.back().second;
  }
  return runs;
}

void sort_by_file_and_line(Findings& findings) {
  const std::vector<FileFindings> files = split_by_file(findings);
  findings.sites.clear();
  findings.locks.clear();
  for (const FileFindings& file : files) {
    llvm::append_range(findings.sites, file.sites);
    llvm::append_range(findings.locks, file.locks);
  }
}

std::vector<FileFindings> group_by_file(const Findings& findings, source::Sources& sources) {
  std::vector<FileFindings> files = split_by_file(findings);
  for (FileFindings& file : files) file.file = sources.find(*file.classes.front());
  return files;
}

CheckedSource check_source(const FileFindings& findings, ir::Functions& functions) {
  using Problem = SourceProblem::Kind;
  const auto refuse = [](Problem problem, std::string message) {
    return CheckedSource{{problem, std::move(message)}, {}, {}};
  };
  if (lacks_lines(findings))
    return refuse(Problem::NoLines, "the classes have no line numbers; compile them with `javac -g`");
  if (!findings.file)
    return refuse(Problem::NotFound, "no source file was found under --source, or several that differ");
  const std::optional<source::Language> language = source::language_of(findings.file->relative_path);
  if (!language) return refuse(Problem::Unreadable, "the source is not Java, Kotlin or Scala");
  source::LexedSource lexed = source::lex_marked(findings.file->text, *language);
  if (!lexed.problem.empty())
    return refuse(Problem::Unreadable, "the source cannot be read safely: " + lexed.problem);
  source::SourceMatch match = source::match_source(lexed, *language, findings.classes, functions);
  if (!match.mismatch.empty()) {
    return refuse(Problem::Mismatch,
                  "the source does not match the classes (rebuild them): " + match.mismatch);
  }
  return {{}, std::move(lexed), std::move(match.generated_lines)};
}

}  // namespace jescape::driver
