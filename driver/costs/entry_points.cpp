#include "driver/costs/entry_points.h"

#include <map>
#include <ranges>

#include "alloc-model/heap/stacks/simple_names.h"
#include "alloc-model/heap/stacks/stack_resolver.h"
#include "classfile/attributes.h"
#include "driver/repetition.h"
#include "support/error.h"

namespace jescape::driver {
namespace {

using alloc_model::CodeLine;

/// A method that adds less is not worth guarding.
constexpr double least_share = 0.02;
/// Of a thread's loop, at least this much happens within the loop.
constexpr double share_in_loop = 0.95;

struct WeighedStack {
  /// The outermost first.
  std::vector<std::uint32_t> frames;
  bool is_truncated = false;
  Shares shares;

  double weight() const { return shares.of_bytes + shares.of_execution; }
};

std::vector<WeighedStack> weigh_stacks(const alloc_model::Profile& profile,
                                       alloc_model::StackResolver& resolver) {
  std::vector<double> bytes(profile.stacks.size());
  double all_bytes = 0, all_samples = 0;
  for (const alloc_model::AllocationSample& sample : profile.threads | std::views::join) {
    bytes[sample.stack] += sample.bytes;
    all_bytes += sample.bytes;
  }
  for (const alloc_model::ExecutedStack& each : profile.executed) all_samples += each.samples;
  std::vector<WeighedStack> stacks;
  const auto add = [&](const alloc_model::SampledStack& stack, Shares shares) {
    stacks.push_back({resolver.resolve(stack).frames, stack.truncated, shares});
    std::ranges::reverse(stacks.back().frames);
  };
  for (const auto [stack, its_bytes] : llvm::zip_equal(profile.stacks, bytes)) {
    if (its_bytes > 0) add(stack, {.of_bytes = its_bytes / all_bytes});
  }
  for (const alloc_model::ExecutedStack& each : profile.executed)
    add(each.stack, {.of_execution = each.samples / all_samples});
  return stacks;
}

/// The compiler numbers lambdas and anonymous classes anew in each build.
bool has_lasting_name(const classfile::Method& method) {
  return !method.has(classfile::access::synthetic) && !classfile::is_local_class(*method.owner);
}

class Finder {
 public:
  Finder(std::vector<WeighedStack> stacks, std::vector<CodeLine> frames, ir::Functions& functions)
      : stacks_(std::move(stacks)), frames_(std::move(frames)) {
    for (const CodeLine& frame : frames_) {
      names_.push_back(frame.class_name + '#' + (frame.method == "<init>" ? "new" : frame.method));
      // Code out of sight may loop.
      loops_.push_back(frame.place.method ? loop_depth_at(frame.place, functions) > 0 : !frame.owner);
    }
    for (const WeighedStack& stack : stacks_) {
      for (const std::uint32_t frame : stack.frames)
        lean_to_loops_[frames_[frame].place.method] +=
            stack.weight() * ((loops_[frame] ? 1 : 0) - share_in_loop);
    }
  }

  std::vector<EntryPoint> find() {
    std::vector<EntryPoint> found;
    std::vector<const std::string*> entries;
    entries.reserve(stacks_.size());
    for (const WeighedStack& stack : stacks_) entries.push_back(entry_of(stack));
    while (true) {
      std::map<llvm::StringRef, double> weights;
      for (const auto [stack, entry] : llvm::zip_equal(stacks_, entries)) {
        if (entry) weights[*entry] += stack.weight();
      }
      const auto best = llvm::max_element(weights, llvm::less_second());
      if (best == weights.end() || best->second < least_share) return found;
      found.push_back({best->first.str(), take_stacks_through(best->first)});
    }
  }

 private:
  /// A task that a pool runs, and that then loops for good.
  bool is_thread_loop(const CodeLine& frame) const {
    const bool is_task =
        frame.method == "run" || frame.method == "call" || frame.method.starts_with("lambda$");
    return is_task && lean_to_loops_.lookup(frame.place.method) > 0;
  }

  /// Null if all its methods of the input run once.
  const std::string* entry_of(const WeighedStack& stack) const {
    const std::string *entry = nullptr, *numbered = nullptr;
    bool repeats = stack.is_truncated;
    for (const std::uint32_t index : stack.frames) {
      const CodeLine& frame = frames_[index];
      const classfile::Method* method = frame.place.method;
      if (frame.method == "<clinit>" && !entry) return nullptr;
      if (method && is_main(*method) && !entry) {
        repeats = false;
        numbered = nullptr;
      } else if (repeats && !entry && method && frame.is_in_input() && !is_thread_loop(frame)) {
        if (has_lasting_name(*method)) entry = &names_[index];
        if (!numbered) numbered = &names_[index];
      }
      // A virtual thread is made for one task.
      repeats |= loops_[index] || frame.class_name == "java.lang.VirtualThread";
    }
    return entry ? entry : numbered;
  }

  Shares take_stacks_through(llvm::StringRef name) {
    std::vector<bool> is_named;
    is_named.reserve(names_.size());
    for (const std::string& each : names_) is_named.push_back(each == name);
    Shares taken;
    for (WeighedStack& stack : stacks_) {
      if (llvm::none_of(stack.frames, [&](std::uint32_t frame) { return is_named[frame]; })) continue;
      taken.of_bytes += stack.shares.of_bytes;
      taken.of_execution += stack.shares.of_execution;
      stack.shares = {};
    }
    return taken;
  }

  std::vector<WeighedStack> stacks_;
  /// These three by frame.
  std::vector<CodeLine> frames_;
  std::vector<std::string> names_;
  std::vector<bool> loops_;
  /// Positive for a method that has `share_in_loop` of its weight in its own loops.
  llvm::DenseMap<const classfile::Method*, double> lean_to_loops_;
};

}  // namespace

llvm::Expected<EntryPoints> find_entry_points(Session& session, const alloc_model::HeapOptions& options) {
  llvm::Expected<alloc_model::Profile> profile =
      alloc_model::read_profile(options.profile, options.sample_bytes);
  if (!profile) return profile.takeError();
  alloc_model::restore_packages(*profile, session.program());
  alloc_model::StackResolver resolver(*profile, session.functions());
  std::vector<WeighedStack> stacks = weigh_stacks(*profile, resolver);
  EntryPoints found = {Finder(std::move(stacks), resolver.take_frames(), session.functions()).find(),
                       !profile->threads.empty(), !profile->executed.empty(), profile->warnings};
  if (!found.methods.empty()) return found;
  return make_error(options.profile +
                    ": no method of the input that is called again and again has 2% of its samples\n"
                    "Is it of another program, or of little but start-up?");
}

}  // namespace jescape::driver
