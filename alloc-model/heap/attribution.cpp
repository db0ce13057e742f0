#include "alloc-model/heap/attribution.h"

#include <cmath>
#include <numeric>

#include "alloc-model/heap/stack_resolver.h"
#include "analysis/analysis.h"
#include "classfile/descriptor.h"
#include "classfile/names.h"

namespace jescape::alloc_model {
namespace {

using analysis::Verdict;
using ir::Op;

/// For static weights: the size of an object of unknown size, and the turns of each of up to three loops.
constexpr double assumed_bytes = 64, assumed_turns = 10;
constexpr int deepest_loop = 3;
constexpr std::size_t first_depth = 4;
/// The lightest stacks, up to this share of the bytes, are judged in their first frame alone.
constexpr double slight_share = 0.001;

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
  if (instruction && instruction->op == Op::InvokeDynamic &&
      instruction->dynamic->kind == classfile::DynamicCall::Kind::Lambda) {
    result.type = &functions.program().lambda_class(*instruction->dynamic);
  } else if (instruction) {
    result.type = &functions.program().find(type);
  }
  if (result.type) {
    result.site.type = classfile::java_name(*result.type);
  } else {
    // A generated class is named after its address, which would differ from run to run.
    std::string name = classfile::to_utf8(type.take_front(std::min(type.find("+0x"), type.find("/0x"))));
    std::ranges::replace(name, '/', '.');
    bool is_array = classfile::is_field_descriptor(type) && type.starts_with("[");
    result.site.type = is_array ? classfile::java_type(type) : name;
  }
  if (!instruction || instruction->op != Op::NewArray || instruction->class_operand != result.type) return;
  const ir::Function& function = *functions.of(*stack.places.front().method);
  const ir::Instruction& length = function[function.operands(*instruction).front()];
  if (length.op == Op::Number && length.number >= 0) result.array_length = length.number;
}

/// The lightest stacks, which together weigh next to nothing. They are mostly start-up, and reach much code.
std::vector<bool> slight_stacks(const Profile& profile) {
  std::vector<std::pair<double, std::size_t>> weights(profile.stacks.size());
  double total = 0;
  for (const std::vector<AllocationSample>& samples : profile.threads) {
    for (const AllocationSample& sample : samples) {
      weights[sample.stack] = {weights[sample.stack].first + sample.bytes, sample.stack};
      total += sample.bytes;
    }
  }
  llvm::sort(weights);
  std::vector<bool> is_slight(weights.size());
  double left = slight_share * total;
  for (auto [bytes, stack] : weights) is_slight[stack] = (left -= bytes) >= 0;
  return is_slight;
}

/// Outer frames reach most of the program and cost the most to analyse, so a stack is followed further out
/// only while its object is still handed up.
std::vector<std::optional<analysis::StackVerdict>> judge_outwards(llvm::ArrayRef<std::vector<Place>> stacks,
                                                                  analysis::Analysis& analysis) {
  std::vector<std::optional<analysis::StackVerdict>> verdicts(stacks.size());
  std::vector<std::size_t> open(stacks.size());
  std::iota(open.begin(), open.end(), 0);
  for (std::size_t depth = first_depth; !open.empty(); depth += depth / 2) {
    std::vector<std::vector<Place>> inner;
    inner.reserve(open.size());
    for (std::size_t index : open) inner.push_back(llvm::ArrayRef(stacks[index]).take_front(depth).vec());
    for (auto [index, verdict] : llvm::zip_equal(open, analysis.judge_stacks(inner)))
      verdicts[index] = verdict;
    std::erase_if(open, [&](std::size_t index) {
      const std::optional<analysis::StackVerdict>& judged = verdicts[index];
      return !judged || judged->verdict == Verdict::NoEscape || judged->frame + 2 < depth ||
             depth >= stacks[index].size();
    });
  }
  return verdicts;
}

}  // namespace

double Attribution::object_bytes(Layout& layout) const {
  if (!type) return 0;
  if (type->is_array()) return array_length ? layout.array_bytes(*type, *array_length) : 0;
  return layout.instance_bytes(*type).value_or(0);
}

std::vector<Attribution> attribute_stacks(const Profile& profile, analysis::Analysis& analysis,
                                          Forecaster& forecaster) {
  std::size_t count = profile.stacks.size();
  std::vector<Attribution> all(count);
  std::vector<std::vector<Place>> stacks;
  std::vector<std::size_t> matched, first_lasting;
  std::vector<bool> is_slight = slight_stacks(profile);
  StackResolver resolver(profile, analysis.functions());
  for (auto [index, sampled, result] : llvm::enumerate(profile.stacks, all)) {
    ResolvedStack stack = resolver.resolve(sampled);
    describe_objects(result, sampled.type, stack, analysis.functions());
    result.site.site = std::move(stack.site);
    result.site.allocation = std::move(stack.allocation);
    result.mismatch = std::move(stack.mismatch);
    result.reaches_input = stack.reaches_input;
    if (stack.places.empty()) continue;
    if (is_slight[index]) stack.places.resize(1);
    matched.push_back(index);
    first_lasting.push_back(stack.first_lasting);
    stacks.push_back(std::move(stack.places));
  }
  std::vector<std::optional<analysis::StackVerdict>> verdicts = judge_outwards(stacks, analysis);
  bool c2_had_its_chance = profile.had_escape_analysis();
  parallel_for(stacks.size(), [&](std::size_t index) {
    const std::optional<analysis::StackVerdict>& judged = verdicts[index];
    if (!judged) return;
    SiteBytes& site = all[matched[index]].site;
    site.verdict = judged->verdict;
    site.reason = judged->reason;
    site.frame = stacks[index][judged->frame].method;
    // With C2's removals missing from the profile, its forecast is needed only to explain what is proven.
    bool needs_fate = !c2_had_its_chance || judged->verdict == Verdict::NoEscape;
    SiteFate fate = needs_fate ? forecaster.fate_under(stacks[index]) : SiteFate();
    decide(site, fate, c2_had_its_chance, judged->frame > 0 && judged->frame >= first_lasting[index]);
    all[matched[index]].elided_locks = fate.elided_locks;
  });
  return all;
}

std::vector<Attribution> attribute_statically(llvm::ArrayRef<analysis::MethodResult> results,
                                              llvm::ArrayRef<MethodFates> fates, Layout& layout) {
  std::vector<std::vector<Attribution>> by_method(results.size());
  parallel_for(results.size(), [&](std::size_t index) {
    const analysis::MethodResult& method = results[index];
    if (method.method->is_class_initializer()) return;
    for (auto [site, fate] : llvm::zip_equal(method.sites, fates[index].sites)) {
      if (fate.fate == Fate::NotReached) continue;
      Attribution& result = by_method[index].emplace_back();
      result.type = site.type;
      result.array_length = site.array_length;
      result.site.site = result.site.allocation = code_line_of(site.place);
      result.site.type = classfile::java_name(*site.type);
      result.site.bytes = static_cast<double>(layout.bytes_of(site).value_or(assumed_bytes)) *
                          std::pow(assumed_turns, std::min<int>(site.loop_depth, deepest_loop));
      result.site.verdict = site.verdict;
      result.site.reason = site.reason;
      result.site.frame = method.method;
      decide(result.site, fate, false, false);
    }
  });
  std::vector<Attribution> all;
  for (std::vector<Attribution>& sites : by_method) std::ranges::move(sites, std::back_inserter(all));
  return all;
}

}  // namespace jescape::alloc_model
