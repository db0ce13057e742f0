#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <set>

#include "classfile/names.h"
#include "cli/command.h"
#include "driver/findings.h"
#include "cli/output.h"
#include "ir/printer.h"
#include "driver/file_findings.h"
#include "report/scan/json.h"
#include "report/scan/text.h"
#include "source/lexing/lexer.h"
#include "source/line.h"
#include "support/error.h"

namespace jescape::cli {
namespace {

using classfile::Class;
using classfile::Method;

/// `Checkout.java:41`, with as much of its path as the user likes; or without the line.
struct FileTarget {
  llvm::StringRef path;
  std::optional<std::uint32_t> line;

  static std::optional<FileTarget> parse(llvm::StringRef text) {
    const auto [path, rest] = text.split(':');
    std::uint32_t line = 0;
    if (llvm::to_integer(rest.split(':').first, line, 10)) return FileTarget{path, line};
    return report::language_of(text) ? std::optional(FileTarget{text, std::nullopt}) : std::nullopt;
  }

  /// The folders count only if they tell files of one name apart, since sources need not lie by package.
  std::vector<const Class*> classes_among(std::vector<const Class*> classes) const {
    const llvm::StringRef name = llvm::sys::path::filename(path);
    llvm::erase_if(classes, [&](const Class* type) { return classfile::to_utf8(type->source_file) != name; });
    const std::string wanted = "/" + path.str();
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
        return report::source_line({method, each.bci}) == line;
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
      if (const auto line = report::source_line(site.place)) {
        by_distance.emplace(std::abs(std::int64_t{*line} - *target.line), report::place_label(site.place));
      }
    }
  }
  std::string message =
      "no allocation site or lock on line " + std::to_string(*target.line) + " of " + target.path.str();
  constexpr std::size_t suggestions = 3;
  for (const auto& [index, place] : llvm::enumerate(by_distance)) {
    if (index < suggestions)
      message += (index == 0 ? "; the nearest:\n" : "\n") + report::printable(place.second);
  }
  return make_error(message);
}

class ExplainCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.inputs();
    options.value("TARGET", "", target_,
                  "CLASS#METHOD, CLASS, FILE:LINE or FILE; the package may be left out");
    options.sources();
    options.flag("--all-frames", all_frames_, "Show the steps inside libraries and the JDK too");
    declare_caller_levels(options, caller_levels_);
    options.jvm();
    options.formats({"text", "json", "ssa", "dot"});
    options.out();
  }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    if (settings.inputs.empty()) {
      return make_error(
          "explain needs an input and a target, as in: jescape explain app.jar 'Checkout#total'");
    }
    auto session = Session::open(settings);
    if (!session) return session.takeError();
    const std::optional<FileTarget> file = FileTarget::parse(target_);
    auto selected = file ? select_file(*session, *file) : select_named(*session, target_);
    if (!selected) return selected.takeError();
    if (file && file->line && selected->methods.empty()) return no_site_on_line(*session, *selected, *file);
    const bool shows_internals = settings.format == "ssa" || settings.format == "dot";
    if (llvm::Error error =
            shows_internals ? print_internals(*session, *selected) : explain(*session, *selected, file))
      return error;
    session->print_warnings();
    return ExitStatus::Done;
  }

 private:
  llvm::Error explain(Session& session, const Selected& selected,
                      const std::optional<FileTarget>& file) const {
    auto findings = collect_findings(session, selected, {.caller_levels = caller_levels_});
    if (!findings) return findings.takeError();
    if (file && file->line) {
      llvm::erase_if(findings->sites, [&](const report::Finding& each) {
        return report::source_line(each.site->place) != file->line;
      });
      llvm::erase_if(findings->locks, [&](const report::LockFinding& each) {
        return report::source_line(each.lock->place) != file->line;
      });
      if (findings->sites.empty() && findings->locks.empty())
        return no_site_on_line(session, selected, *file);
    }
    report::sort_by_file_and_line(*findings);
    const report::Frames frames = all_frames_ ? report::Frames::All : report::Frames::Folded;
    return write_output(session.settings(), [&](report::Terminal& out) {
      if (session.settings().format == "json")
        return report::write_scan_json(out.stream(), *findings, frames);
      report::write_explanations(out, *findings, session.sources(), frames);
    });
  }

  static llvm::Error print_internals(Session& session, const Selected& selected) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    for (const Method* method : selected.methods) {
      if (llvm::Error error = session.functions().check(*method)) return error;
      if (session.settings().format == "dot") {
        session.analysis().write_graph(*method, stream);
      } else {
        ir::print(*session.functions().of(*method), stream);
      }
    }
    return write_output(session.settings(), [&](report::Terminal& out) {
      for (const llvm::StringRef line : llvm::split(llvm::StringRef(text).rtrim('\n'), '\n')) out.line(line);
    });
  }

  std::string target_;
  bool all_frames_ = false;
  unsigned caller_levels_ = by_size_of_input;
};

const Registration<ExplainCommand> registration({
    .name = "explain",
    .summary = "Show, step by step, how the objects of a method or a line escape",
    .examples = "  jescape explain app.jar 'com.acme.Checkout#total' --source src/main/java\n"
                "  jescape explain app.jar Checkout.java:41\n"
                "  jescape explain app.jar 'Checkout#total' --format dot | dot -Tsvg > graph.svg",
});

}  // namespace
}  // namespace jescape::cli
