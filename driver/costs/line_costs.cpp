#include "driver/costs/line_costs.h"

#include <llvm/ADT/DenseMap.h>

#include "driver/advice/advisor.h"
#include "source/line.h"
#include "source/sources.h"

namespace jescape::driver {
namespace {

using alloc_model::CodeLine;
using alloc_model::SiteBytes;
using alloc_model::StackBytes;
using alloc_model::Stacks;

constexpr std::size_t listed_objects = 4;
constexpr std::uint32_t no_line = UINT32_MAX;
constexpr std::uint32_t no_frame = UINT32_MAX;

/// What each line on a stack needs of it, close together: a deep stack is read for hundreds of lines.
struct Sample {
  const StackBytes* stack = nullptr;
  Amount amount;
  double bytes = 0;
  /// Objects of one type and fate have the same.
  std::uint32_t kind = 0;
  bool is_humongous = false;
};

/// A stack's passage through a line.
struct Visit {
  std::uint32_t sample;
  /// Its innermost frame on the line, and the frame that this calls, if any.
  std::uint32_t frame;
  std::uint32_t callee;
  /// The next line of the input past its outermost frame on the line.
  std::uint32_t caller = no_line;
  bool is_own = false;
  bool is_blamed = false;
};

template <typename Key, typename Item, typename Cost>
std::vector<Item> costliest_first(std::map<Key, Item> items, Cost cost) {
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (auto& [key, item] : items) sorted.push_back(std::move(item));
  llvm::stable_sort(sorted, [&](const Item& left, const Item& right) {
    return costs_more(std::invoke(cost, left), std::invoke(cost, right));
  });
  return sorted;
}

/// Sums objects up by type and fate. The heaviest stack of each speaks for it.
class ObjectTally {
 public:
  void add(const Sample& sample) {
    Sum& sum = sums_[sample.kind];
    if (!sum.heaviest || sample.bytes > sum.heaviest->bytes) sum.heaviest = &sample;
    sum.amount += sample.amount;
    if (sample.is_humongous) sum.humongous += sample.stack->humongous;
  }

  std::vector<SiteBytes> costliest() && {
    std::vector<Sum> sums = costliest_first(std::move(sums_), &Sum::amount);
    std::vector<SiteBytes> objects;
    for (const Sum& sum : llvm::ArrayRef(sums).take_front(listed_objects)) {
      SiteBytes& merged = objects.emplace_back(*sum.heaviest->stack);
      merged.bytes = sum.amount.bytes() + sum.amount.in_doubt;
      merged.samples = sum.amount.samples;
      merged.variance = sum.amount.variance;
      merged.humongous = sum.humongous;
    }
    return objects;
  }

 private:
  struct Sum {
    const Sample* heaviest = nullptr;
    Amount amount;
    alloc_model::Humongous humongous;
  };
  std::map<std::uint32_t, Sum> sums_;
};

/// Sorts the stacks out by line, and then sums each line up.
class Tally {
 public:
  Tally(Basis basis, const Stacks& stacks, ir::Functions& functions)
      : stacks_(stacks), advisor_(stacks, functions) {
    for (const CodeLine& frame : stacks.frames)
      line_of_frame_.push_back(frame.is_in_input() ? number(frame) : no_line);
    visits_.resize(lines_.size());
    blames_.resize(stacks.all.size());
    parallel_for(blames_.size(),
                 [&](std::size_t index) { blames_[index] = advisor_.blame(stacks.all[index]); });
    std::map<std::tuple<llvm::StringRef, alloc_model::Removal, bool>, std::uint32_t> kinds;
    samples_.reserve(stacks.all.size());
    for (const StackBytes& stack : stacks.all) {
      const std::uint32_t kind =
          kinds.try_emplace({stack.type, stack.removal, static_cast<bool>(stack.doubt)}, kinds.size())
              .first->second;
      samples_.push_back({&stack, Amount(stack), stack.bytes, kind, stack.humongous.arrays > 0});
      visit_lines(samples_.size() - 1, basis == Basis::MethodCall);
    }
  }

  std::vector<LineCost> sum_up() {
    parallel_for(lines_.size(), [&](std::size_t index) { sum_up(visits_[index], lines_[index]); });
    std::vector<LineCost> visited;
    for (const auto& [key, index] : numbers_) {
      if (!visits_[index].empty()) visited.push_back(std::move(lines_[index]));
    }
    return visited;
  }

 private:
  std::uint32_t number(const CodeLine& frame) {
    const auto [entry, is_new] = numbers_.try_emplace(LineCosts::key_of(frame), lines_.size());
    if (is_new) lines_.emplace_back().path = std::get<0>(entry->first);
    CodeLine& name = lines_[entry->second].line;
    const auto depth = [](const CodeLine& line) {
      return std::tuple(line.class_name.size(), line.method.starts_with("lambda$"), line.method);
    };
    if (is_new || depth(frame) < depth(name)) name = frame;
    name.line = std::get<1>(entry->first);
    return entry->second;
  }

  void visit_lines(std::uint32_t sample, bool only_outermost) {
    const llvm::ArrayRef<std::uint32_t> frames = samples_[sample].stack->frames;
    const std::size_t position = blames_[sample].position;
    const std::uint32_t blamed = position < frames.size() ? line_of_frame_[frames[position]] : no_line;
    std::uint32_t own = no_line, inner = no_line;
    for (const auto [index, frame] : llvm::enumerate(frames)) {
      const std::uint32_t line = line_of_frame_[frame];
      if (own == no_line) own = line;
      if (line == no_line || (only_outermost && line != line_of_frame_[frames.back()])) continue;
      std::vector<Visit>& visits = visits_[line];
      if (visits.empty() || visits.back().sample != sample)
        visits.push_back(
            {sample, frame, index > 0 ? frames[index - 1] : no_frame, no_line, line == own, line == blamed});
      if (inner != no_line) visits_[inner].back().caller = line;
      visits.back().caller = no_line;
      inner = line;
    }
  }

  void sum_up(llvm::ArrayRef<Visit> visits, LineCost& line) const {
    std::map<std::pair<Idiom, llvm::StringRef>, Advice> advice;
    std::map<std::uint32_t, LineCaller> callers;
    ObjectTally objects;
    std::size_t blamed = 0, left_out = 0;
    for (const Visit& visit : visits) {
      const Sample& sample = samples_[visit.sample];
      line.total += sample.amount;
      if (visit.caller != no_line) callers[visit.caller].amount += sample.amount;
      if (visit.is_own) line.own += sample.amount;
      if (!visit.is_blamed) continue;
      line.blamed += sample.amount;
      line.humongous += sample.stack->humongous;
      objects.add(sample);
      ++blamed;
      left_out += sample.stack->left_out;
      if (const std::optional<Advice>& piece = blames_[visit.sample].advice) {
        const auto [entry, is_new] = advice.try_emplace({piece->idiom, piece->subject}, *piece);
        if (!is_new) entry->second.saving += piece->saving;
      }
    }
    for (auto& [index, caller] : callers) caller.line = lines_[index].line;
    line.is_left_out = blamed > 0 && left_out == blamed;
    line.objects = std::move(objects).costliest();
    line.advice = costliest_first(std::move(advice), &Advice::saving);
    line.callers = costliest_first(std::move(callers), &LineCaller::amount);
    line.parts = parts_of(visits);
  }

  std::vector<LinePart> parts_of(llvm::ArrayRef<Visit> visits) const {
    using Kind = LinePart::Kind;
    using Name = std::tuple<Kind, llvm::StringRef, llvm::StringRef>;
    std::map<Name, LinePart> parts;
    std::map<Name, ObjectTally> objects;
    // Names are slow to compare, so each pair of frames is looked up once.
    llvm::DenseMap<std::pair<std::uint32_t, std::uint32_t>, std::pair<LinePart*, ObjectTally*>> by_frames;
    for (const Visit& visit : visits) {
      auto& [part, tally] = by_frames[{visit.frame, visit.callee}];
      if (!part) {
        const bool is_concatenation = advisor_.concatenates(visit.frame);
        const CodeLine* callee =
            is_concatenation || visit.callee == no_frame ? nullptr : &stacks_.frames[visit.callee];
        const Name name = callee ? Name(Kind::Call, callee->class_name, callee->method)
                                 : Name(is_concatenation ? Kind::Concatenation : Kind::Itself, "", "");
        part = &parts.try_emplace(name, LinePart{std::get<Kind>(name), callee ? *callee : CodeLine(), {}, {}})
                    .first->second;
        tally = &objects[name];
      }
      part->amount += samples_[visit.sample].amount;
      tally->add(samples_[visit.sample]);
    }
    for (auto& [name, part] : parts) part.objects = std::move(objects[name]).costliest();
    return costliest_first(std::move(parts), &LinePart::amount);
  }

  const Stacks& stacks_;
  Advisor advisor_;
  std::map<LineCosts::Key, std::uint32_t> numbers_;
  std::vector<std::uint32_t> line_of_frame_;
  /// Both by stack.
  std::vector<Sample> samples_;
  std::vector<Blame> blames_;
  /// Both by line.
  std::vector<LineCost> lines_;
  std::vector<std::vector<Visit>> visits_;
};

}  // namespace

LineCosts::LineCosts(Basis basis, const Stacks& stacks, ir::Functions& functions)
    : basis_(basis), lines_(Tally(basis, stacks, functions).sum_up()) {
  for (const StackBytes& stack : stacks.all) whole_ += Amount(stack);
  put_in_order();
}

LineCosts LineCosts::joined(std::vector<LineCosts> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  LineCosts all;
  for (LineCosts& each : parts) {
    LineCosts part = std::move(each);
    all.whole_ += part.whole_;
    std::ranges::move(part.lines_, std::back_inserter(all.lines_));
  }
  all.put_in_order();
  return all;
}

void LineCosts::put_in_order() {
  llvm::stable_sort(lines_, [](const LineCost& left, const LineCost& right) {
    return costs_more(left.blamed, right.blamed) ||
           (!costs_more(right.blamed, left.blamed) && costs_more(left.total, right.total));
  });
  for (const auto [index, line] : llvm::enumerate(lines_)) index_.emplace(key_of(line.line), index);
}

LineCosts::Key LineCosts::key_of(const CodeLine& line) {
  const std::uint32_t number = line.place.method ? source::source_line(line.place).value_or(0) : line.line;
  return {source::expected_path(*line.owner), number, number == 0 ? line.class_name + '#' + line.method : ""};
}

llvm::ArrayRef<LineCost> LineCosts::to_fix(std::size_t top) const {
  return all()
      .take_while([](const LineCost& line) { return line.blamed.on_heap() > 0; })
      .take_front(top == 0 ? SIZE_MAX : top);
}

std::vector<const LineCost*> LineCosts::in_file(const std::string& path) const {
  std::vector<const LineCost*> found;
  for (auto entry = index_.lower_bound({path, 0, ""});
       entry != index_.end() && std::get<0>(entry->first) == path; ++entry)
    found.push_back(&lines_[entry->second]);
  return found;
}

const LineCost* LineCosts::find(classfile::Place place) const {
  return find(alloc_model::code_line_of(place));
}

const LineCost* LineCosts::find(const CodeLine& line) const {
  const auto entry = line.is_in_input() ? index_.find(key_of(line)) : index_.end();
  return entry == index_.end() ? nullptr : &lines_[entry->second];
}

}  // namespace jescape::driver
