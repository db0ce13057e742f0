#include "driver/target.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <set>

#include "classfile/names.h"
#include "driver/file_findings.h"
#include "source/labels.h"
#include "source/lexing/lexer.h"
#include "source/line.h"
#include "support/error.h"
#include "support/system/paths.h"
#include "support/text.h"

namespace jescape::driver {
namespace {

using classfile::Class;
using classfile::Method;

/// `Checkout.java:41`, with as much of its path as the user likes; or without the line.
struct FileTarget {
  std::string path;
  std::optional<std::uint32_t> line;

  static std::optional<FileTarget> parse(llvm::StringRef text) {
    // A drive's colon belongs to the path.
    const llvm::StringRef path = text.take_front(text.find(':', llvm::sys::path::root_name(text).size()));
    const llvm::StringRef rest = text.substr(path.size() + 1);
    std::uint32_t line = 0;
    if (llvm::to_integer(rest.split(':').first, line, 10)) return FileTarget{with_slashes(path), line};
    return source::language_of(text) ? std::optional(FileTarget{with_slashes(text), std::nullopt})
                                     : std::nullopt;
  }

  /// The folders count only if they tell files of one name apart, since sources need not lie by package.
  std::vector<const Class*> classes_among(std::vector<const Class*> classes) const {
    const llvm::StringRef name = llvm::sys::path::filename(path);
    llvm::erase_if(classes, [&](const Class* type) { return classfile::to_utf8(type->source_file) != name; });
    const std::string wanted = "/" + path;
    const auto fits = [&](const Class* type) {
      const std::string own = "/" + classfile::source_path(*type);
      return own.ends_with(wanted) || wanted.ends_with(own);
    };
    if (llvm::any_of(classes, fits)) llvm::erase_if(classes, std::not_fn(fits));
    return classes;
  }

  Selected select(std::vector<const Class*> classes, ir::Functions& functions) const {
    Selected selected{.classes = classes_among(std::move(classes)), .methods = {}};
    selected.methods = analysis::methods_of(selected.classes);
    if (!line) return selected;
    llvm::erase_if(selected.methods, [&](const Method* method) {
      const ir::Function* function = functions.of(*method);
      const auto is_on_line = [&](const ir::Instruction& each) {
        return source::source_line({method, each.bci}) == line;
      };
      return function && llvm::none_of(function->instructions, is_on_line);
    });
    return selected;
  }
};

llvm::Expected<Selected> select_file(Session& session, const FileTarget& target) {
  if (target.line) {  // Most classes are named after their file, which spares loading the others.
    const llvm::StringRef stem = llvm::sys::path::stem(target.path);
    std::vector<llvm::StringRef> names;
    llvm::copy_if(session.program().input_names(), std::back_inserter(names), [&](llvm::StringRef name) {
      return name.drop_front(name.rfind('/') + 1).split('$').first == stem;
    });
    auto namesakes = session.program().load_inputs(names);
    if (!namesakes) return namesakes.takeError();
    Selected selected = target.select(*namesakes, session.functions());
    if (!selected.methods.empty()) return selected;
  }
  auto classes = session.load_classes();
  if (!classes) return classes.takeError();
  Selected selected = target.select(*classes, session.functions());
  if (!selected.classes.empty()) return selected;
  std::vector<std::string> files;
  for (const Class* type : *classes) {
    if (!type->source_file.empty()) files.push_back(classfile::source_path(*type));
  }
  if (!files.empty()) return no_match("source file", target.path, files);
  return make_error("the classes name no source file; compile them with `javac -g`, or ask for CLASS#METHOD");
}

/// `Checkout#total`, `Checkout`, or, if there is no such class, `Checkout.total`.
llvm::Expected<Selected> select_named(Session& session, llvm::StringRef target) {
  if (target.contains('#'))
    return Selection{.packages = {}, .classes = {}, .methods = {target.str()}}.apply(session);
  const auto exists = [&](const Selection& selection) {
    return llvm::any_of(session.program().input_names(),
                        [&](llvm::StringRef name) { return selection.admits(name); });
  };
  const auto [owner, name] = target.rsplit('.');
  const Selection as_class{.packages = {}, .classes = {target.str()}, .methods = {}};
  const Selection as_method{.packages = {}, .classes = {}, .methods = {(owner + "#" + name).str()}};
  return (!exists(as_class) && exists(as_method) ? as_method : as_class).apply(session);
}

llvm::Error no_site_on_line(Session& session, const Selected& selected, const FileTarget& target) {
  auto results = session.scan(analysis::methods_of(selected.classes));
  if (!results) return results.takeError();
  std::set<std::pair<std::int64_t, std::string>> by_distance;
  for (const analysis::MethodResult& result : *results) {
    for (const analysis::Site& site : result.sites) {
      if (const auto line = source::source_line(site.place)) {
        by_distance.emplace(std::abs(std::int64_t{*line} - *target.line), source::place_label(site.place));
      }
    }
  }
  std::string message =
      "no allocation site or lock on line " + std::to_string(*target.line) + " of " + target.path;
  constexpr std::size_t suggestions = 3;
  for (const auto& [index, place] : llvm::enumerate(by_distance)) {
    if (index < suggestions) message += (index == 0 ? "; the nearest:\n" : "\n") + printable(place.second);
  }
  return make_error(message);
}

std::vector<const LineCost*> lines_of(llvm::ArrayRef<const Method*> methods, const LineCosts& costs,
                                      ir::Functions& functions) {
  std::map<LineCosts::Key, const LineCost*> found;
  for (const Method* method : methods) {
    const ir::Function* function = functions.of(*method);
    if (!function) continue;
    for (const ir::Instruction& instruction : function->instructions) {
      if (const LineCost* line = costs.find(classfile::Place{method, instruction.bci}))
        found.emplace(LineCosts::key_of(line->line), line);
    }
  }
  return {llvm::make_second_range(found).begin(), llvm::make_second_range(found).end()};
}

}  // namespace

llvm::Expected<Selected> select_target(Session& session, llvm::StringRef word) {
  const std::optional<FileTarget> file = FileTarget::parse(word);
  auto selected = file ? select_file(session, *file) : select_named(session, word);
  if (selected && file && file->line && selected->methods.empty())
    return no_site_on_line(session, *selected, *file);
  return selected;
}

llvm::Expected<Explained> explain_target(Session& session, llvm::StringRef word, Wanted wanted,
                                         const alloc_model::HeapOptions& load) {
  auto selected = select_target(session, word);
  if (!selected) return selected.takeError();
  auto costs = collect_costs(session, load, selected->methods);
  if (!costs) return costs.takeError();
  auto findings = collect_findings(session, *selected, wanted);
  if (!findings) return findings.takeError();
  std::vector<const LineCost*> lines = lines_of(selected->methods, costs->lines, session.functions());
  if (const std::optional<FileTarget> file = FileTarget::parse(word); file && file->line) {
    llvm::erase_if(lines, [&](const LineCost* each) { return each->line.line != file->line; });
    llvm::erase_if(findings->sites,
                   [&](const Finding& each) { return source::source_line(each.site->place) != file->line; });
    llvm::erase_if(findings->locks, [&](const LockFinding& each) {
      return source::source_line(each.lock->place) != file->line;
    });
    if (findings->sites.empty() && findings->locks.empty() && lines.empty())
      return no_site_on_line(session, *selected, *file);
  }
  sort_by_file_and_line(*findings);
  return Explained{std::move(*findings), std::move(*costs), std::move(lines)};
}

}  // namespace jescape::driver
