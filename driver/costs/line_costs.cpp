#include "driver/costs/line_costs.h"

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
constexpr std::size_t no_line = SIZE_MAX;

/// A stack's passage through a line, by positions among its frames.
struct Visit {
  const StackBytes* stack;
  const Blame* blame;
  std::size_t innermost;
  std::size_t outermost;
  bool is_own;
  bool is_blamed;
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

std::vector<SiteBytes> merge_objects(std::vector<const StackBytes*> stacks) {
  llvm::stable_sort(
      stacks, [](const StackBytes* left, const StackBytes* right) { return left->bytes > right->bytes; });
  std::map<std::tuple<llvm::StringRef, alloc_model::Removal, bool>, SiteBytes> objects;
  for (const StackBytes* stack : stacks) {
    const auto [entry, is_new] =
        objects.try_emplace({stack->type, stack->removal, static_cast<bool>(stack->doubt)}, *stack);
    if (!is_new) entry->second.absorb(*stack);
  }
  std::vector<SiteBytes> sorted =
      costliest_first(std::move(objects), [](const SiteBytes& each) { return Amount(each); });
  sorted.resize(std::min(sorted.size(), listed_objects));
  return sorted;
}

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
    for (const auto [stack, blame] : llvm::zip_equal(stacks.all, blames_))
      visit_lines(stack, blame, basis == Basis::MethodCall);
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
  std::size_t number(const CodeLine& frame) {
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

  std::size_t line_at(const StackBytes& stack, std::size_t position) const {
    return position < stack.frames.size() ? line_of_frame_[stack.frames[position]] : no_line;
  }
  const CodeLine& frame_at(const StackBytes& stack, std::size_t position) const {
    return stacks_.frames[stack.frames[position]];
  }

  void visit_lines(const StackBytes& stack, const Blame& blame, bool only_outermost) {
    std::size_t own = no_line;
    for (std::size_t position = 0; position < stack.frames.size(); ++position) {
      const std::size_t line = line_at(stack, position);
      if (own == no_line) own = line;
      if (line == no_line || (only_outermost && line != line_of_frame_[stack.frames.back()])) continue;
      std::vector<Visit>& visits = visits_[line];
      if (visits.empty() || visits.back().stack != &stack)
        visits.push_back(
            {&stack, &blame, position, position, line == own, line == line_at(stack, blame.position)});
      visits.back().outermost = position;
    }
  }

  void sum_up(llvm::ArrayRef<Visit> visits, LineCost& line) const {
    std::map<std::pair<Idiom, llvm::StringRef>, Advice> advice;
    std::vector<const StackBytes*> blamed;
    for (const Visit& visit : visits) {
      const Amount amount(*visit.stack);
      line.total += amount;
      if (visit.is_own) line.own += amount;
      if (!visit.is_blamed) continue;
      line.blamed += amount;
      line.humongous += visit.stack->humongous;
      blamed.push_back(visit.stack);
      if (const std::optional<Advice>& piece = visit.blame->advice) {
        const auto [entry, is_new] = advice.try_emplace({piece->idiom, piece->subject}, *piece);
        if (!is_new) entry->second.saving += piece->saving;
      }
    }
    line.is_left_out = !blamed.empty() && llvm::all_of(blamed, std::mem_fn(&StackBytes::left_out));
    line.objects = merge_objects(std::move(blamed));
    line.advice = costliest_first(std::move(advice), &Advice::saving);
    line.parts = parts_of(visits);
    line.callers = callers_of(visits);
  }

  std::vector<LinePart> parts_of(llvm::ArrayRef<Visit> visits) const {
    using Kind = LinePart::Kind;
    using Name = std::tuple<Kind, llvm::StringRef, llvm::StringRef>;
    std::map<Name, LinePart> parts;
    std::map<Name, std::vector<const StackBytes*>> stacks;
    for (const Visit& visit : visits) {
      const bool is_concatenation = advisor_.concatenates(visit.stack->frames[visit.innermost]);
      const CodeLine* callee =
          is_concatenation || visit.innermost == 0 ? nullptr : &frame_at(*visit.stack, visit.innermost - 1);
      const Name name = callee ? Name(Kind::Call, callee->class_name, callee->method)
                               : Name(is_concatenation ? Kind::Concatenation : Kind::Itself, "", "");
      const auto [entry, is_new] = parts.try_emplace(name);
      entry->second.kind = std::get<Kind>(name);
      if (is_new && callee) entry->second.callee = *callee;
      entry->second.amount += Amount(*visit.stack);
      stacks[name].push_back(visit.stack);
    }
    for (auto& [name, part] : parts) part.objects = merge_objects(std::move(stacks[name]));
    return costliest_first(std::move(parts), &LinePart::amount);
  }

  std::vector<LineCaller> callers_of(llvm::ArrayRef<Visit> visits) const {
    std::map<std::size_t, LineCaller> callers;
    for (const Visit& visit : visits) {
      for (std::size_t position = visit.outermost + 1; position < visit.stack->frames.size(); ++position) {
        const std::size_t line = line_at(*visit.stack, position);
        if (line == no_line) continue;
        const auto [entry, is_new] = callers.try_emplace(line);
        if (is_new) entry->second.line = lines_[line].line;
        entry->second.amount += Amount(*visit.stack);
        break;
      }
    }
    return costliest_first(std::move(callers), &LineCaller::amount);
  }

  const Stacks& stacks_;
  Advisor advisor_;
  std::map<LineCosts::Key, std::size_t> numbers_;
  std::vector<std::size_t> line_of_frame_;
  /// By stack.
  std::vector<Blame> blames_;
  /// Both by line.
  std::vector<LineCost> lines_;
  std::vector<std::vector<Visit>> visits_;
};

}  // namespace

LineCosts::LineCosts(Basis basis, const Stacks& stacks, ir::Functions& functions)
    : basis_(basis), lines_(Tally(basis, stacks, functions).sum_up()) {
  for (const StackBytes& stack : stacks.all) whole_ += Amount(stack);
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
