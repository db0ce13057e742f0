#include "alloc-model/heap/attribution.h"

#include <cmath>

#include "alloc-model/forecast/recorded/replay.h"
#include "alloc-model/heap/recording/recorded_stacks.h"
#include "alloc-model/heap/stacks/generated_code.h"
#include "analysis/analysis.h"
#include "classfile/descriptor.h"
#include "classfile/names.h"

namespace jescape::alloc_model {
namespace {

using analysis::Verdict;
using ir::Op;

/// For static weights: the size of an object of unknown size, and the turns of each of up to three loops.
constexpr double assumed_bytes = 64, assumed_turns = 10;
constexpr unsigned deepest_loop = 3;

void decide(SiteBytes& site, const SiteFate& fate, bool c2_had_its_chance, bool is_lasting) {
  site.obstacle = fate.cause;
  bool is_replaced = fate.fate == Fate::ScalarReplaced;
  if (is_replaced && !c2_had_its_chance) {
    site.removal = Removal::ScalarReplacement;
    site.finding = Finding::Replaced;
  } else if (site.verdict != Verdict::NoEscape) {
    site.finding = Finding::Escapes;
  } else if (is_lasting && !is_replaced) {
    site.finding = Finding::OutlivesCalls;
  } else {
    site.removal = Removal::StackAllocation;
    site.finding = is_replaced ? Finding::SeenDespiteC2 : Finding::Obstructed;
  }
}

void describe_objects(Attribution& result, llvm::StringRef type, const ResolvedStack& stack,
                      ir::Functions& functions) {
  const ir::Instruction* instruction = stack.instruction;
  // A hidden class is named after its address, which would differ from run to run.
  const std::size_t address = std::min(type.find("+0x"), type.find("/0x"));
  if (instruction && instruction->op == Op::InvokeDynamic &&
      instruction->dynamic->kind == classfile::DynamicCall::Kind::Lambda) {
    result.type = &functions.program().lambda_class(*instruction->dynamic);
  } else if (instruction && !is_lambda_class(type) && address == llvm::StringRef::npos) {
    result.type = &functions.program().find(type);
  }
  if (result.type) {
    result.site.type = classfile::java_name(*result.type);
  } else {
    std::string name = classfile::to_utf8(type.take_front(address));
    std::ranges::replace(name, '/', '.');
    bool is_array = classfile::is_field_descriptor(type) && type.starts_with("[");
    result.site.type = is_array ? classfile::java_type(type) : name;
  }
  if (!instruction || instruction->op != Op::NewArray || instruction->class_operand != result.type) return;
  const ir::Function& function = *functions.of(*stack.places.front().method);
  const ir::Instruction& length = function[function.operands(*instruction).front()];
  if (length.op == Op::Number && length.number >= 0) result.array_length = length.number;
}

}  // namespace

double Attribution::object_bytes(Layout& layout) const {
  if (!type) return 0;
  if (type->is_array()) return array_length ? layout.array_bytes(*type, *array_length) : 0;
  return layout.instance_bytes(*type).value_or(0);
}

double static_weight(std::optional<std::uint64_t> bytes, unsigned loop_depth) {
  return static_cast<double>(bytes.value_or(assumed_bytes)) *
         std::pow(assumed_turns, std::min(loop_depth, deepest_loop));
}

AttributedProfile attribute_stacks(const Profile& profile, analysis::Analysis& analysis,
                                   Forecaster& forecaster) {
  JudgedProfile judged_profile = judge_profile(profile, analysis);
  const RecordedStacks recorded = read_stacks(profile, judged_profile, analysis.functions());
  const std::unique_ptr<Replay> replay = forecaster.replay(recorded.run);
  std::vector<JudgedStack>& stacks = judged_profile.stacks;
  std::vector<Attribution> all(stacks.size());
  bool c2_had_its_chance = profile.had_escape_analysis();
  parallel_for(stacks.size(), [&](std::size_t index) {
    auto& [stack, judged] = stacks[index];
    Attribution& result = all[index];
    StackBytes& site = result.site;
    describe_objects(result, profile.stacks[index].type, stack, analysis.functions());
    site.site = std::move(stack.site);
    site.allocation = std::move(stack.allocation);
    site.frames = std::move(stack.frames);
    result.mismatch = std::move(stack.mismatch);
    result.reaches_input = stack.reaches_input;
    if (!judged) return;
    site.verdict = judged->verdict;
    site.reason = judged->reason;
    site.frame = stack.places[judged->frame].method;
    // With C2's removals missing from the profile, its forecast is needed only to explain what is proven.
    bool needs_fate = !c2_had_its_chance || judged->verdict == Verdict::NoEscape;
    SiteFate fate = needs_fate ? replay->fate_under(recorded.frames[index], result.type) : SiteFate();
    decide(site, fate, c2_had_its_chance, judged->frame > 0 && judged->frame >= stack.first_lasting);
    result.elided_locks = fate.elided_locks;
  });
  return {std::move(all), std::move(judged_profile.frames)};
}

std::vector<StackBytes> attribute_statically(llvm::ArrayRef<analysis::MethodResult> results,
                                             llvm::ArrayRef<MethodFates> fates, Layout& layout) {
  std::vector<std::pair<const analysis::Site*, const SiteFate*>> running;
  for (const auto& [method, its_fates] : llvm::zip_equal(results, fates)) {
    if (method.method->is_class_initializer()) continue;
    for (const auto& [site, fate] : llvm::zip_equal(method.sites, its_fates.sites))
      if (fate.fate != Fate::NotReached) running.emplace_back(&site, &fate);
  }
  std::vector<StackBytes> all(running.size());
  parallel_for(all.size(), [&](std::size_t index) {
    const auto [site, fate] = running[index];
    StackBytes& result = all[index];
    result.site = result.allocation = code_line_of(site->place);
    result.type = classfile::java_name(*site->type);
    result.bytes = static_weight(layout.bytes_of(*site), site->loop_depth);
    result.verdict = site->verdict;
    result.reason = site->reason;
    result.frame = site->place.method;
    decide(result, *fate, false, false);
  });
  return all;
}

}  // namespace jescape::alloc_model
