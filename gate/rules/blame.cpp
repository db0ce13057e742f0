#include "gate/rules/blame.h"

#include <llvm/ADT/SetVector.h>

#include "ir/functions.h"

namespace jescape::gate {

namespace {

/// How many methods are searched for a change when none lies on the object's way.
constexpr std::size_t max_searched = 200;

}  // namespace

Blame::Blame(const Snapshot& head, const Matching& matching) : head_(head), matching_(matching) {
  for (const ClassRecord& type : head.classes) {
    for (const MethodRecord& method : type.methods) {
      if (method.live) records_[method.live] = {&type, &method};
    }
  }
  if (head.live) index_writers();
}

void Blame::add_path(const analysis::Site& site, std::vector<Suspect>& suspects) const {
  for (const analysis::Step& step : analysis::path_of(site)) {
    suspects.push_back({step.place});
    // It may have stopped being final.
    if (step.kind == analysis::Step::Kind::Escaped && step.callee)
      suspects.push_back({{step.callee, 0}, false});
  }
}

/// In the order of events: the calls down to the allocation, then the object's way out.
std::vector<Blame::Suspect> Blame::suspects_of(const Finding& finding) const {
  std::vector<Suspect> suspects = {{finding.place}};
  if (finding.site) add_path(*finding.site, suspects);
  if (!finding.allocation) return suspects;
  const alloc_model::Allocation& allocation = *finding.allocation;
  const std::vector<classfile::Place> frames = allocation.stack.frames();
  for (const classfile::Place frame : llvm::reverse(frames)) suspects.push_back({frame});
  for (const classfile::Place frame : frames) {
    const MethodRecord* method = records_.lookup(frame.method).second;
    if (!method) continue;
    for (const SiteRecord& site : method->sites) {
      if (site.live->place == frame && site.escapes()) add_path(*site.live, suspects);
    }
  }
  suspects.push_back({allocation.cause.place});
  suspects.push_back({{allocation.cause.callee, 0}, false});
  return suspects;
}

Evidence Blame::evidence_against(const Suspect& suspect) {
  const MethodRecord* method = records_.lookup(suspect.place.method).second;
  if (!method) return Evidence::None;
  const MethodRecord* base = matching_.base_of(*method);
  if (!base) return Evidence::NewMethod;
  if (base->body == method->body) return Evidence::None;
  if (!suspect.has_instruction) return Evidence::Changed;
  std::unique_ptr<Shapes>& shapes = shapes_[method->live];
  if (!shapes) shapes = std::make_unique<Shapes>(*head_.live->of(*method->live), method->live_captures);
  return shapes->is_new_at(suspect.place.bci, base->effects) ? Evidence::NewInstruction : Evidence::Changed;
}

Cause Blame::accuse(const Suspect& suspect, Evidence evidence) const {
  const auto [owner, method] = records_.lookup(suspect.place.method);
  return {owner, method, evidence, suspect.has_instruction ? suspect.place : classfile::Place{}};
}

const classfile::Field* Blame::field_of(const ir::Instruction& instruction, ir::Op on_object,
                                        ir::Op on_class) const {
  if (instruction.op != on_object && instruction.op != on_class) return nullptr;
  return head_.live->program().resolve_field(*instruction.member);
}

void Blame::index_writers() {
  for (const ClassRecord& type : head_.classes) {
    for (const MethodRecord& method : type.methods) {
      if (evidence_against({{method.live, 0}, false}) == Evidence::None) continue;
      for (const ir::Instruction& instruction : head_.live->of(*method.live)->instructions) {
        const classfile::Field* field = field_of(instruction, ir::Op::PutField, ir::Op::PutStatic);
        if (field && (field->is_reference() || field->is_final()))
          changed_writers_.try_emplace(field, method.live);
      }
    }
  }
}

/// An edit may matter without touching the object: a callee's result may decide a branch or a length, and
/// what is put in a field decides where a call goes.
Cause Blame::nearest_change(const classfile::Method& root) {
  llvm::SetVector<const classfile::Method*> reached;
  reached.insert(&root);
  for (std::size_t next = 0; next < reached.size() && next < max_searched; ++next) {
    const Suspect suspect = {{reached[next], 0}, false};
    if (const Evidence evidence = evidence_against(suspect); evidence != Evidence::None)
      return accuse(suspect, evidence);
    const ir::Function* function = head_.live->of(*reached[next]);
    if (!function) continue;
    for (const ir::Instruction& instruction : function->instructions) {
      const classfile::Method* related =
          instruction.op == ir::Op::Invoke
              ? head_.live->program().resolve_method(*instruction.member)
              : changed_writers_.lookup(field_of(instruction, ir::Op::GetField, ir::Op::GetStatic));
      if (related && related->owner->origin == classfile::Origin::Input) reached.insert(related);
    }
  }
  return {};
}

Cause Blame::cause_of(const Finding& finding) {
  if (!head_.live) {
    if (!finding.base_method) return {finding.owner, finding.method, Evidence::NewMethod};
    if (finding.base_method->body == finding.method->body) return {};
    const bool has_new_effect = (finding.method->effects & ~finding.base_method->effects) != 0;
    return {finding.owner, finding.method, has_new_effect ? Evidence::NewInstruction : Evidence::Changed};
  }
  // Of equal evidence the last counts: an edit near the end of the way explains more than one near its start.
  Cause cause;
  for (const Suspect& suspect : suspects_of(finding)) {
    const Evidence evidence = evidence_against(suspect);
    if (evidence != Evidence::None && evidence >= cause.evidence) cause = accuse(suspect, evidence);
  }
  return cause.method ? cause : nearest_change(*finding.method->live);
}

}  // namespace jescape::gate
