#include "lsp/notes/build.h"

#include "classfile/files/catalog.h"
#include "gate/recording/class_recorder.h"
#include "lsp/notes/hints.h"
#include "lsp/notes/hovers.h"
#include "report/forecast/wording.h"
#include "source/line.h"
#include "support/error.h"

namespace jescape::lsp {

namespace {

using classfile::Method;

/// A bridge, an enum's `values` and their like, whose code is pinned to the line of the class.
bool is_unwritten(const Method& method, const source::Declarations& declarations) {
  const bool gets_methods = method.owner->has(classfile::access::enum_) || source::is_record(*method.owner);
  return gate::is_compiler_plumbing(method) ||
         (gets_methods &&
          llvm::is_contained({"values", "valueOf", "toString", "hashCode", "equals"}, method.name) &&
          !declarations.line_of(method));
}

}  // namespace

Build::Build(std::unique_ptr<driver::Session> session, const alloc_model::C2Rules& rules, SavedTexts& saved)
    : session_(std::move(session)), forecaster_(session_->forecaster(rules)), texts_(*session_, saved) {}

llvm::Expected<std::unique_ptr<Build>> Build::open(const driver::Settings& settings, SavedTexts& saved) {
  auto session = driver::Session::open(settings);
  if (!session) return session.takeError();
  auto rules = (*session)->c2_rules();
  if (!rules) return rules.takeError();
  std::unique_ptr<Build> build(new Build(std::move(*session), *rules, saved));
  if (!settings.editor.profile.empty())
    build->recording_fault_ =
        llvm::toString(Recording::read(*build->session_, settings.editor).moveInto(build->recording_));
  return build;
}

bool Build::is_measured(const classfile::Class* owner, llvm::StringRef method) const {
  return recording_ && !recording_->has_changed(owner, method);
}

std::map<std::uint32_t, LineFacts> Build::facts_of(const driver::Findings& findings,
                                                   const driver::LineCosts& estimates,
                                                   const std::string& path) const {
  std::map<std::uint32_t, LineFacts> lines;
  const auto facts_at = [&](classfile::Place place) -> LineFacts& {
    LineFacts& facts = lines[source::source_line(place).value_or(0)];
    facts.costs = is_measured(place.method->owner, place.method->name) ? &recording_->costs() : &estimates;
    return facts;
  };
  for (const driver::Finding& each : findings.sites) facts_at(each.site->place).sites.push_back(each);
  for (const driver::LockFinding& each : findings.locks) facts_at(each.lock->place).locks.push_back(each);
  const auto add_costs = [&](const driver::LineCosts& costs) {
    for (const driver::LineCost* cost : costs.in_file(path)) {
      if (is_measured(cost->line.owner, cost->line.method) != costs.is_measured()) continue;
      if (costs.is_measured() && !recording_->confirms(*cost)) continue;
      lines[cost->line.line].cost = cost;
      lines[cost->line.line].costs = &costs;
    }
  };
  add_costs(estimates);
  if (recording_) add_costs(recording_->costs());
  return lines;
}

std::vector<Lens> Build::lenses_of(llvm::ArrayRef<const Method*> methods,
                                   const source::Declarations& declarations) {
  std::vector<const Method*> declared;
  std::vector<Lens> lenses;
  for (const Method* method : methods) {
    if (const std::optional<std::uint32_t> line = declarations.line_of(*method)) {
      declared.push_back(method);
      lenses.push_back({*line, ""});
    }
  }
  for (const auto& [lens, forecast] :
       llvm::zip_equal(lenses, forecaster_.forecast(declared, {}, {.most = 1}))) {
    lens.title = printable(report::answer_span(forecast).text);
    std::erase(lens.title, '`');
  }
  std::ranges::stable_sort(lenses, {}, &Lens::line);
  return lenses;
}

llvm::Expected<FileNotes> Build::notes_on(const std::string& path) {
  const Unit unit = texts_.unit_at(path);
  FileNotes notes{
      .file = unit.file, .needs_build = !unit.file && !unit.classes.empty(), .lines = {}, .lenses = {}};
  if (!unit.file) return notes;

  driver::Selected selected{.classes = unit.classes, .methods = analysis::methods_of(unit.classes)};
  const source::Declarations declarations(unit.source.lexed.code, *source::language_of(path));
  std::erase_if(selected.methods, [&](const Method* method) { return is_unwritten(*method, declarations); });
  auto estimates = driver::collect_costs(*session_, {}, selected.methods);
  if (!estimates) return estimates.takeError();
  auto findings = driver::collect_findings(*session_, selected, {.caller_levels = 0});
  if (!findings) return findings.takeError();

  for (const auto& [line, facts] :
       facts_of(*findings, estimates->lines, source::expected_path(*unit.classes.front()))) {
    if (line != 0 && !unit.source.generated_lines.contains(line))
      notes.lines[line] = {cost_hint(facts), verdict_hint(facts), hover_of(facts, texts_)};
  }
  notes.lenses = lenses_of(selected.methods, declarations);
  return notes;
}

std::string Build::damage() const {
  classfile::Program& program = session_->program();
  if (const std::vector<std::string> gaps = program.catalog().gaps(); !gaps.empty()) return gaps.front();
  for (const classfile::Class* type : program.missing_classes()) {
    const classfile::Entry* entry = program.catalog().find(type->name);
    if (!entry || entry->origin != classfile::Origin::Input) continue;
    if (auto loaded = program.load_inputs(type->name); !loaded) return llvm::toString(loaded.takeError());
  }
  return "";
}

bool Build::lacks_any(const llvm::StringSet<>& names) const {
  return llvm::any_of(session_->program().missing_classes(),
                      [&](const classfile::Class* type) { return names.contains(type->name); });
}

std::vector<std::string> Build::warnings() const {
  std::vector<std::string> all = session_->warnings();
  if (recording_) llvm::append_range(all, recording_->warnings());
  return all;
}

}  // namespace jescape::lsp
