#include "analysis/stacks/stack_verdicts.h"

#include <unordered_map>

#include "analysis/environment.h"
#include "analysis/paths/leaks.h"
#include "analysis/schedule/scheduler.h"
#include "analysis/solver/holders.h"
#include "analysis/stacks/stack_code.h"
#include "support/parallel.h"

namespace jescape::analysis {
namespace {

/// Outer frames reach most of the program and cost the most, so they are added in rounds.
constexpr std::size_t first_depth = 3;
/// Callers may tell what an object's way out really is. They are asked up to this far above its last frame.
constexpr std::size_t helpful_callers = 4;

class StackJudge {
 public:
  StackJudge(const Solution& solution, const StackCode& code)
      : solution_(solution), graph_(solution.graph), code_(code), frames_(code.frames().size()) {
    for (const Instance& instance : solution.instances) {
      const Call* call = instance.call == none ? nullptr : solution.flow_of(instance.call).call;
      if (call && call->code) frames_[call->code - code.frames().data()] = &instance;
    }
  }

  std::optional<StackVerdict> judge() const {
    if (solution_.exhausted) return StackVerdict{Verdict::GlobalEscape, Reason::Budget};
    if (!frames_.front()) return std::nullopt;
    const auto nodes = graph_.nodes_of(solution_.followed);
    const std::size_t frame = last_frame();

    Leaks global(solution_, Verdict::GlobalEscape);
    for (const NodeId node : nodes) {
      if (is_fresh(node) && global.reaches(node))
        return StackVerdict{Verdict::GlobalEscape, global.reason(node), frame};
    }
    // A call may also have made the object out of sight, or have published it and read it back.
    const auto may_be_recent = [&](NodeId node) {
      return graph_[node].may_be_recent || (graph_[node].kind == Node::Kind::Loaded && global.reaches(node));
    };
    if (llvm::any_of(nodes, may_be_recent)) return StackVerdict{Verdict::GlobalEscape, Reason::SharedObject};
    if (llvm::none_of(nodes, [&](NodeId node) { return is_fresh(node); })) return std::nullopt;

    const Leaks argument(solution_, Verdict::ArgEscape);
    for (const NodeId node : nodes) {
      if (is_fresh(node) && argument.reaches(node))
        return StackVerdict{Verdict::ArgEscape, argument.reason(node), frames_.size() - 1};
    }
    if (!llvm::all_of(frames_, [&](const Instance* each) { return has_its_receiver(*each); }) ||
        may_hide_a_lambda())
      return std::nullopt;
    return StackVerdict{Verdict::NoEscape, Reason::None, frame};
  }

 private:
  bool is_fresh(NodeId node) const { return graph_[node].kind == Node::Kind::Fresh; }

  /// The innermost that the objects do not leave for its caller.
  std::size_t last_frame() const {
    if (frames_.size() == 1) return 0;
    const Holders holders(graph_, solution_.followed);
    const auto stays_in = [&](const Instance* frame) {
      const auto holds = [&](Var var) { return holders.are_in(var); };
      return !holds(frame->result) && !holds(frame->thrown) && llvm::none_of(frame->parameters, holds);
    };
    return std::find_if(frames_.begin(), frames_.end() - 1, stays_in) - frames_.begin();
  }

  /// If no object of the graph can be the frame's `this`, the stack is not what it seems.
  bool has_its_receiver(const Instance& frame) const {
    return frame.body->method->is_static() || !graph_.nodes_of(frame.parameters.front()).empty();
  }

  /// Not all stacks show the classes of lambdas, and `other::run` looks like a direct call of `run`.
  bool may_hide_a_lambda() const {
    for (std::size_t index = 1; index < frames_.size(); ++index) {
      const Var receiver = (*frames_[index])[code_.receiver_in(index)];
      const auto forwards = [&](NodeId node) {
        const Class* type = graph_[node].type;
        return type && type->lambda &&
               type->lambda->implementation->name == code_.frames()[index - 1].method->name;
      };
      if (receiver != none && llvm::any_of(graph_.nodes_of(receiver), forwards)) return true;
    }
    return false;
  }

  const Solution& solution_;
  const Graph& graph_;
  const StackCode& code_;
  /// Innermost first; null where the solver never came.
  llvm::SmallVector<const Instance*, 16> frames_;
};

struct HashOfFrames {
  std::size_t operator()(const LinkedFrames& linked) const {
    llvm::hash_code code(0);
    for (const StackFrame& frame : linked.frames)
      code = llvm::hash_combine(code, frame.place.method, frame.place.bci);
    return code;
  }
};

std::vector<std::optional<StackVerdict>> judge_parts(Environment& environment, SummaryTable& summaries,
                                                     llvm::ArrayRef<LinkedFrames> parts, Scrutiny scrutiny) {
  std::vector<std::optional<StackVerdict>> verdicts(parts.size());
  std::vector<std::unique_ptr<StackCode>> codes(parts.size());
  const auto question_at = [&](std::size_t index) {
    codes[index] = std::make_unique<StackCode>(environment, parts[index]);
    return Question{.stack = &codes[index]->entry(), .scrutiny = scrutiny};
  };
  const auto use = [&](std::size_t index, const Solution& solution) {
    verdicts[index] = StackJudge(solution, *codes[index]).judge();
    codes[index].reset();
  };
  solve_all(environment, summaries, parts.size(), question_at, use);
  return verdicts;
}

bool callers_may_help(const StackVerdict& judged, std::size_t depth) {
  if (judged.verdict != Verdict::GlobalEscape) return judged.verdict == Verdict::ArgEscape;
  const bool is_blind = judged.reason == Reason::UnknownCallee || judged.reason == Reason::ManyCallees ||
                        judged.reason == Reason::SharedObject;
  return is_blind && judged.frame + helpful_callers >= depth;
}

}  // namespace

std::vector<std::optional<StackVerdict>> judge_sightings(Environment& environment, SummaryTable& summaries,
                                                         llvm::ArrayRef<Sighting> sightings,
                                                         Scrutiny scrutiny) {
  std::vector<LinkedFrames> linked(sightings.size());
  parallel_for(sightings.size(),
               [&](std::size_t index) { linked[index] = link_frames(environment, sightings[index]); });
  std::vector<std::size_t> open;
  for (const auto [index, each] : llvm::enumerate(linked)) {
    if (!each.frames.empty()) open.push_back(index);
  }

  std::vector<std::optional<StackVerdict>> verdicts(sightings.size());
  for (std::size_t depth = first_depth; !open.empty(); depth += (depth + 1) / 2) {
    // Sightings that differ only further out are solved once.
    std::vector<LinkedFrames> parts;
    std::unordered_map<LinkedFrames, std::size_t, HashOfFrames> part_numbers;
    const auto number_of_part = [&](std::size_t index) {
      LinkedFrames part = linked[index];
      part.frames = part.frames.take_front(depth);
      const auto [entry, is_new] = part_numbers.try_emplace(part, parts.size());
      if (is_new) parts.push_back(part);
      return entry->second;
    };
    llvm::for_each(open, number_of_part);
    const auto judged = judge_parts(environment, summaries, parts, scrutiny);
    std::erase_if(open, [&](std::size_t index) {
      const std::optional<StackVerdict>& verdict = judged[number_of_part(index)];
      if (!verdict) return true;
      verdicts[index] = verdict;
      verdicts[index]->frame += linked[index].skipped;
      return depth >= linked[index].frames.size() || !callers_may_help(*verdict, depth);
    });
  }
  return verdicts;
}

}  // namespace jescape::analysis
