#include "lsp/text/line_map.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "source/lexing/marks.h"

namespace jescape::lsp {
namespace {

struct Line {
  std::uint32_t number = 0;
  /// Its tokens, each followed by a space.
  std::string code = {};
  /// How many braces are open after it, and the fewest within it; both beyond those before it.
  int opened = 0;
  int lowest = 0;

  bool operator==(const Line& other) const { return code == other.code; }
};

using Lines = llvm::ArrayRef<Line>;

/// Those with code. Unless `is_exact`, each run of characters beyond ASCII counts as the same.
std::vector<Line> lines_of(llvm::StringRef text, source::Language language, bool is_exact) {
  std::vector<Line> lines;
  for (const source::Token& token : source::lex_marked(text, language).code) {
    if (lines.empty() || lines.back().number != token.line) lines.push_back({token.line});
    Line& line = lines.back();
    for (const char letter : token.text) {
      if (is_exact || llvm::isASCII(letter)) {
        if (letter != '\r') line.code += letter;
      } else if (!line.code.ends_with('?')) {
        line.code += '?';
      }
    }
    line.code += ' ';
    line.opened += token.is('{') - token.is('}');
    line.lowest = std::min(line.lowest, line.opened);
  }
  return lines;
}

bool is_balanced(Lines lines) {
  int depth = 0;
  for (const Line& line : lines) {
    if (depth + line.lowest < 0) return false;
    depth += line.opened;
  }
  return depth == 0;
}

/// How many lines at the start and at the end are surely the same lines.
std::pair<std::size_t, std::size_t> common_ends(Lines before, Lines after) {
  const std::size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  const std::size_t tail =
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin();
  const std::size_t kept = std::min(before.size(), after.size());
  if (head + tail <= kept) return {head, tail};
  if (before.size() == after.size()) return {head, 0};
  // One block came or went, and may start at several lines. People add and remove whole statements.
  const Lines longer = before.size() > kept ? before : after;
  const auto is_whole = [&](std::size_t start) {
    return is_balanced(longer.slice(start, longer.size() - kept));
  };
  std::size_t first = kept - tail, last = head;
  while (first <= last && !is_whole(first)) ++first;
  if (first > last) return {kept - tail, kept - head};
  while (!is_whole(last)) --last;
  return {first, kept - last};
}

using Pair = std::pair<const Line*, const Line*>;

/// The lines that each side has just once, in the order of `before`.
std::vector<Pair> unique_pairs(Lines before, Lines after) {
  const auto index = [](Lines lines) {
    llvm::DenseMap<llvm::StringRef, const Line*> only;
    for (const Line& line : lines) {
      if (const auto [entry, is_new] = only.try_emplace(line.code, &line); !is_new) entry->second = nullptr;
    }
    return only;
  };
  const auto in_before = index(before), in_after = index(after);
  std::vector<Pair> pairs;
  for (const Line& line : before) {
    const Line* other = in_after.lookup(line.code);
    if (other && in_before.lookup(line.code)) pairs.emplace_back(&line, other);
  }
  return pairs;
}

/// The most of them that keep their order, by patience sorting.
std::vector<Pair> longest_in_order(llvm::ArrayRef<Pair> pairs) {
  std::vector<const Pair*> tops, previous;
  for (const Pair& pair : pairs) {
    const auto pile =
        std::ranges::lower_bound(tops, pair.second, {}, [](const Pair* top) { return top->second; });
    previous.push_back(pile == tops.begin() ? nullptr : pile[-1]);
    (pile == tops.end() ? tops.emplace_back() : *pile) = &pair;
  }
  std::vector<Pair> chain;
  for (const Pair* at = tops.empty() ? nullptr : tops.back(); at; at = previous[at - pairs.begin()])
    chain.push_back(*at);
  std::ranges::reverse(chain);
  return chain;
}

}  // namespace

LineMap::LineMap(llvm::StringRef compiled, llvm::StringRef edited, source::Language language) {
  // An editor sends UTF-8, whatever the file is saved in.
  const bool is_exact = source::is_utf8(compiled) == source::is_utf8(edited);
  const std::vector<Line> all_before = lines_of(compiled, language, is_exact);
  const std::vector<Line> all_after = lines_of(edited, language, is_exact);
  edited_.resize(all_before.empty() ? 0 : all_before.back().number + 1);
  const auto join = [&](Lines before, Lines after) {
    for (const auto [old, now] : llvm::zip_equal(before, after)) edited_[old.number] = now.number;
  };

  std::vector<std::pair<Lines, Lines>> gaps = {{all_before, all_after}};
  while (!gaps.empty()) {
    auto [before, after] = gaps.back();
    gaps.pop_back();
    if (before.empty() || after.empty()) continue;
    const std::vector<Pair> anchors = longest_in_order(unique_pairs(before, after));
    if (anchors.empty()) {
      const auto [head, tail] = common_ends(before, after);
      join(before.take_front(head), after.take_front(head));
      join(before.take_back(tail), after.take_back(tail));
      continue;
    }
    for (const auto& [old, now] : anchors) {
      join(*old, *now);
      gaps.emplace_back(Lines(before.begin(), old), Lines(after.begin(), now));
      before = Lines(old + 1, before.end());
      after = Lines(now + 1, after.end());
    }
    gaps.emplace_back(before, after);
  }
}

std::optional<std::uint32_t> LineMap::edited_line(std::uint32_t compiled) const {
  return compiled < edited_.size() && edited_[compiled] != 0 ? std::optional(edited_[compiled])
                                                             : std::nullopt;
}

std::optional<std::uint32_t> LineMap::compiled_line(std::uint32_t edited) const {
  const auto found = llvm::find(edited_, edited);
  if (edited == 0 || found == edited_.end()) return std::nullopt;
  return found - edited_.begin();
}

}  // namespace jescape::lsp
