#include "alloc-model/heap/recording/recorded_stacks.h"

#include <llvm/ADT/STLExtras.h>

namespace jescape::alloc_model {
namespace {

using classfile::Class;
using classfile::Method;

RecordedRun::Coverage coverage_of(const Profile& profile) {
  using enum RecordedRun::Coverage;
  return profile.had_escape_analysis() ? WhatC2Left : profile.has_every_object() ? EveryObject : Sampled;
}

std::vector<std::uint64_t> count_samples(const Profile& profile) {
  std::vector<std::uint64_t> counts(profile.stacks.size());
  for (const std::vector<AllocationSample>& samples : profile.threads)
    for (const AllocationSample& sample : samples) ++counts[sample.stack];
  return counts;
}

class FrameReader {
 public:
  FrameReader(const Profile& profile, ir::Functions& functions) : profile_(profile), functions_(functions) {}

  /// One for each frame of `resolved`, which indexes `lines`.
  std::vector<RecordedFrame> read(const SampledStack& stack, const ResolvedStack& resolved,
                                  llvm::ArrayRef<CodeLine> lines) {
    std::vector<RecordedFrame> frames;
    for (const auto [index, frame] : llvm::enumerate(stack.frames)) {
      const Execution execution = stack.executions.empty() ? Execution::Interpreted : stack.executions[index];
      if (!profile_.methods[frame.method].hidden) {
        frames.push_back({lines[resolved.frames[frames.size()]].place, execution == Execution::Inlined,
                          execution == Execution::Compiled});
      } else if (!frames.empty()) {
        fold_hidden(frames.back(), frame.method, execution);
      }
    }
    return frames;
  }

 private:
  /// A frame that the JVM generated counts as a part of the one that it calls.
  void fold_hidden(RecordedFrame& callee, std::uint32_t hidden, Execution execution) {
    if (callee.is_inlined && execution != Execution::Inlined) {
      callee.is_inlined = false;
      callee.is_root = true;
    }
    if (!callee.place.method || callee.lambda) return;
    const auto [lambda, is_new] = lambdas_.try_emplace({hidden, callee.place.method});
    if (is_new) lambda->second = find_lambda(profile_.methods[hidden], *callee.place.method);
    callee.lambda = lambda->second;
  }

  /// The lambda's class is named after the one that made it.
  const Class* find_lambda(const ProfiledMethod& hidden, const Method& body) {
    llvm::StringRef host = hidden.class_name;
    if (!host.consume_back("$$Lambda")) return nullptr;
    for (const Method& method : functions_.program().find(host).methods) {
      const ir::Function* function = functions_.of(method);
      if (!function) continue;
      for (const ir::Instruction& at : function->instructions) {
        if (at.op != ir::Op::InvokeDynamic || at.dynamic->kind != classfile::DynamicCall::Kind::Lambda ||
            at.dynamic->name != hidden.name)
          continue;
        const Class& type = functions_.program().lambda_class(*at.dynamic);
        const classfile::MemberRef& called = *type.lambda->implementation;
        if (called.name == body.name && called.descriptor == body.descriptor) return &type;
      }
    }
    return nullptr;
  }

  const Profile& profile_;
  ir::Functions& functions_;
  llvm::DenseMap<std::pair<std::uint32_t, const Method*>, const Class*> lambdas_;
};

/// They show the calls under which nothing is allocated.
void add_executed(RecordedRun& run, const Profile& profile, FrameReader& reader, ir::Functions& functions) {
  StackResolver resolver(profile, functions);
  std::vector<ResolvedStack> resolved;
  resolved.reserve(profile.executed.size());
  for (const ExecutedStack& each : profile.executed) resolved.push_back(resolver.resolve(each.stack));
  const std::vector<CodeLine> lines = resolver.take_frames();
  for (const auto [each, found] : llvm::zip_equal(profile.executed, resolved))
    run.add_stack(reader.read(each.stack, found, lines), each.samples);
}

/// C2 reports a fused chain of appends at its `new`, where the resolver gives its `toString`.
void add_allocation(RecordedRun& run, const SampledStack& stack, const ResolvedStack& resolved,
                    std::uint64_t samples) {
  if (!resolved.instruction || resolved.places.empty()) return;
  if (resolved.instruction->op == ir::Op::New) {
    run.add_instance(*resolved.instruction->class_operand, samples);
    if (!stack.executions.empty() && stack.executions.front() != Execution::Interpreted)
      run.add_compiled_allocation(resolved.places.front());
  }
  if (resolved.instruction->op == ir::Op::Invoke && stack.frames.front().bci < resolved.instruction->bci)
    run.add_place({resolved.places.front().method, stack.frames.front().bci});
}

/// Those of `places`, which leave out the JDK's machinery at the one end, and what was not found at the
/// other.
std::vector<RecordedFrame> frames_at(llvm::ArrayRef<classfile::Place> places,
                                     llvm::ArrayRef<RecordedFrame> all) {
  if (places.empty()) return {};
  return all.drop_until([&](const RecordedFrame& frame) { return frame.place == places.front(); })
      .take_front(places.size())
      .vec();
}

}  // namespace

RecordedStacks read_stacks(const Profile& profile, const JudgedProfile& judged, ir::Functions& functions) {
  RecordedStacks result{RecordedRun(coverage_of(profile))};
  FrameReader reader(profile, functions);
  const std::vector<std::uint64_t> counts = count_samples(profile);
  for (const auto [stack, each, samples] : llvm::zip_equal(profile.stacks, judged.stacks, counts)) {
    const std::vector<RecordedFrame> frames = reader.read(stack, each.stack, judged.frames);
    result.run.add_stack(frames, samples);
    add_allocation(result.run, stack, each.stack, samples);
    result.frames.push_back(frames_at(each.stack.places, frames));
  }
  add_executed(result.run, profile, reader, functions);
  return result;
}

}  // namespace jescape::alloc_model
