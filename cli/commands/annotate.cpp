#include <llvm/Support/FileSystem.h>

#include <ranges>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/profile_option.h"
#include "cli/session.h"
#include "cli/source_warnings.h"
#include "driver/costs/chosen_lines.h"
#include "report/annotate/listing.h"
#include "report/annotate/patch.h"
#include "report/wording.h"
#include "support/error.h"
#include "support/system/files.h"

namespace jescape::cli {
namespace {

namespace fs = llvm::sys::fs;
using source::SourceFile;

/// The new text of a file.
struct Rewrite {
  const source::SourceFile* file = nullptr;
  std::string text;
  report::LineNotes notes;

  bool changes_file() const { return file && text != file->text; }
};

/// Below the working folder, a path from there, so that the patch applies there; else from the file's root.
std::string patch_path(const source::SourceFile& file) {
  if (file.disk_path.empty()) return file.relative_path;
  const std::string working = llvm::StringRef(resolve_links(".")).rtrim('/').str() + "/";
  const std::string real = resolve_links(file.disk_path);
  return real.starts_with(working) ? real.substr(working.size()) : file.relative_path;
}

llvm::Error write_patches(const Settings& settings, llvm::ArrayRef<Rewrite> rewrites) {
  return write_output(settings, [&](report::Terminal& out) {
    for (const Rewrite& rewrite : rewrites) {
      if (rewrite.changes_file())
        report::write_patch(out, patch_path(*rewrite.file), rewrite.file->text, rewrite.text);
    }
  });
}

llvm::Error write_in_place(llvm::ArrayRef<Rewrite> rewrites) {
  const auto changing = llvm::make_filter_range(rewrites, std::mem_fn(&Rewrite::changes_file));
  for (const Rewrite& rewrite : changing) {
    if (std::error_code error = fs::access(rewrite.file->disk_path, fs::AccessMode::Write)) {
      return make_error("cannot write " + rewrite.file->disk_path + ": " + error.message() +
                        "; no file was changed");
    }
    // Replacing it would part its names, and writing into it could leave it half written.
    if (fs::file_status status; !fs::status(rewrite.file->disk_path, status) && status.getLinkCount() > 1) {
      return make_error(rewrite.file->disk_path +
                        " has several hard links; no file was changed. Use --out or --diff");
    }
  }
  for (const Rewrite& rewrite : changing) {
    if (llvm::Error error =
            rewrite_input(rewrite.file->disk_path, [&](llvm::raw_ostream& out) { out << rewrite.text; }))
      return error;
  }
  print_note("changed " + count_of(llvm::range_size(changing), "file"));
  return llvm::Error::success();
}

/// Copies every source file, so that the copy compiles.
llvm::Error write_copies(const std::string& folder, source::Sources& sources,
                         llvm::ArrayRef<Rewrite> rewrites) {
  auto files = sources.read_all();
  if (!files) return files.takeError();
  std::map<std::string, llvm::StringRef> texts;
  llvm::DenseSet<const source::SourceFile*> rewritten;
  const auto add = [&](const source::SourceFile& file, llvm::StringRef text) {
    if (texts.try_emplace(folder + "/" + file.relative_path, text).first->second == text) return;
    print_warning(printable(file.relative_path) + " is under several roots, and only one is copied");
  };
  for (const Rewrite& rewrite : rewrites) {
    if (rewrite.file && rewritten.insert(rewrite.file).second) add(*rewrite.file, rewrite.text);
  }
  for (const source::SourceFile* file : *files) {
    if (!rewritten.contains(file)) add(*file, file->text);
  }
  if (llvm::Error error = check_outputs(llvm::to_vector(llvm::make_first_range(texts))))
    return make_error(llvm::toString(std::move(error)) + "\nTo change the sources, use --in-place.");
  for (const auto& entry : texts) {
    if (llvm::Error error = write_file(entry.first, [&](llvm::raw_ostream& out) { out << entry.second; }))
      return error;
  }
  print_note("wrote " + count_of(texts.size(), "file") + " under " + folder);
  return llvm::Error::success();
}

llvm::Expected<std::vector<Rewrite>> unmarked(source::Sources& sources) {
  auto files = sources.read_all();
  if (!files) return files.takeError();
  std::vector<Rewrite> rewrites;
  for (const source::SourceFile* file : *files) {
    if (!source::may_have_marks(file->text)) continue;
    const source::LexedSource lexed =
        source::lex_marked(file->text, *source::language_of(file->relative_path));
    if (!lexed.problem.empty()) {
      return make_error(file->relative_path + ": the source cannot be read safely: " + lexed.problem +
                        "; no file was changed");
    }
    rewrites.push_back({file, source::with_marks(file->text, lexed, {}), {}});
  }
  return rewrites;
}

llvm::Expected<std::vector<Rewrite>> marked(Session& session, const driver::Selected& selected,
                                            const driver::LineCosts& costs) {
  auto findings = driver::collect_findings(session, selected, {.caller_levels = 0});
  if (!findings) return findings.takeError();
  const std::vector<driver::FileFindings> files = driver::group_by_file(*findings, session.sources());
  const driver::ChosenLines lines = driver::choose_lines(costs, selected, files);
  std::vector<Rewrite> rewrites(files.size());
  std::vector<driver::SourceProblem> problems(files.size());
  parallel_for(files.size(), [&](std::size_t index) {
    const source::SourceFile* file = files[index].file;
    const bool has_notes = !lines.by_file[index].empty() || (!costs.is_measured() && !files[index].empty());
    if (!has_notes && !(file && source::may_have_marks(file->text))) return;
    const driver::CheckedSource source = driver::check_source(files[index], session.functions());
    problems[index] = source.problem;
    if (source.problem) return;
    report::LineNotes notes = report::notes_of(files[index], source, lines.by_file[index], costs);
    rewrites[index] = {file, source::with_marks(file->text, source.lexed, report::comments_of(notes, costs)),
                       std::move(notes)};
  });
  print_warnings(session.warnings());
  warn_of_sources(files, problems);
  if (llvm::any_of(problems, [](const auto& problem) { return bool(problem); }) &&
      llvm::none_of(rewrites, [](const Rewrite& rewrite) { return rewrite.file; })) {
    return make_error("no file could be annotated");
  }
  if (costs.is_measured() && lines.ranked.empty())
    print_note("the profile has no bytes on any of these lines");
  return rewrites;
}

/// With a profile, the file with the costliest line comes first.
llvm::Error write_listings(const Settings& settings, llvm::ArrayRef<Rewrite> rewrites,
                           const driver::LineCosts& costs, unsigned context) {
  std::vector<std::pair<const driver::LineCost*, const Rewrite*>> listed;
  for (const Rewrite& rewrite : rewrites) {
    if (rewrite.notes.empty()) continue;
    const auto costs_in_file =
        std::views::values(rewrite.notes) | std::views::transform(&report::LineNote::cost);
    listed.emplace_back(costs.is_measured() ? std::ranges::min(costs_in_file) : nullptr, &rewrite);
  }
  llvm::stable_sort(listed, llvm::less_first());
  return write_output(settings, [&](report::Terminal& out) {
    for (const Rewrite* rewrite : llvm::make_second_range(listed))
      report::write_listing(out, *rewrite->file, rewrite->notes, costs, context);
  });
}

class AnnotateCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.inputs();
    options.sources();
    profile_.declare(options);
    options.out("DIR", "Write annotated copies of the sources under this folder");
    options.flag("--diff", diff_, "Print a patch");
    options.flag("--in-place", in_place_, "Rewrite the sources");
    options.flag("--remove", remove_,
                 "Take the comments out again; in place, unless --out or --diff is given");
    options.number("--context", context_, "On the terminal, show only this many lines around each note");
    declare_selection(options, selection_);
    options.jvm();
  }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    if (diff_ + in_place_ + !settings.out.empty() > 1)
      return make_error("choose one of --out, --diff and --in-place");
    in_place_ |= remove_ && !diff_ && settings.out.empty();
    if (llvm::Error error = remove_ ? remove(settings) : annotate(settings)) return error;
    return ExitStatus::Done;
  }

 private:
  llvm::Error annotate(const Settings& settings) const {
    auto session = open_session(settings);
    if (!session) return session.takeError();
    if (llvm::Error error = prepare(session->settings().sources, settings.out, session->sources()))
      return error;
    auto selected = selection_.apply(*session);
    if (!selected) return selected.takeError();
    auto costs = profile_.costs(*session, selected->methods);
    if (!costs) return costs.takeError();
    auto rewrites = marked(*session, *selected, costs->lines);
    if (!rewrites) return rewrites.takeError();
    const bool is_listing = !diff_ && !in_place_ && settings.out.empty();
    return is_listing ? write_listings(settings, *rewrites, costs->lines, context_)
                      : deliver(settings, session->sources(), *rewrites);
  }

  /// It needs no classes, which may be long gone.
  llvm::Error remove(const Settings& given) const {
    if (!selection_.empty())
      return make_error("--remove takes no filter; point --source at the folder to clean");
    if (!profile_.empty()) return make_error("--remove takes no profile");
    llvm::Expected<driver::Settings> settings =
        given.sources.empty() ? driver::expand_projects(given) : driver::Settings(given);
    if (!settings) return settings.takeError();
    auto sources = source::Sources::open(settings->sources);
    if (!sources) return sources.takeError();
    if (llvm::Error error = prepare(settings->sources, given.out, **sources)) return error;
    auto rewrites = unmarked(**sources);
    return rewrites ? deliver(given, **sources, *rewrites) : rewrites.takeError();
  }

  llvm::Error prepare(llvm::ArrayRef<std::string> roots, const std::string& out,
                      source::Sources& sources) const {
    if (sources.empty()) return make_error("annotate needs the sources: --source DIR");
    for (const std::string& root : roots) {
      if (in_place_ && !fs::is_directory(root))
        return make_error(root + " is an archive, which is not rewritten; use --out DIR");
    }
    sources.ignore(out);
    return llvm::Error::success();
  }

  llvm::Error deliver(const Settings& settings, source::Sources& sources,
                      llvm::ArrayRef<Rewrite> rewrites) const {
    if (diff_) return write_patches(settings, rewrites);
    return in_place_ ? write_in_place(rewrites) : write_copies(settings.out, sources, rewrites);
  }

  Selection selection_;
  ProfileOption profile_;
  bool diff_ = false;
  bool in_place_ = false;
  bool remove_ = false;
  unsigned context_ = std::numeric_limits<unsigned>::max();
};

const Registration<AnnotateCommand> registration({
    .name = "annotate",
    .summary = "Put the bytes and the verdicts on their lines of source",
    .examples = "  jescape annotate app.jar --source src/main/java --class Checkout\n"
                "  jescape annotate app.jar --source src/main/java --profile app.jfr --context 2\n"
                "  jescape annotate lib.jar --source lib-sources.jar --out annotated\n"
                "  jescape annotate app.jar --source src/main/java --in-place\n"
                "  jescape annotate --remove --source src/main/java",
});

}  // namespace
}  // namespace jescape::cli
