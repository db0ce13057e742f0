#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include "gate/baseline/baseline.h"
#include "gate/baseline/words.h"
#include "support/error.h"

namespace jescape::gate {

namespace {

using analysis::Reason;
using analysis::SiteKind;
using analysis::Verdict;
using Words = llvm::ArrayRef<llvm::StringRef>;

constexpr llvm::StringRef byte_order_mark = "\xEF\xBB\xBF";
constexpr llvm::StringRef renewal = "; write it again with `jescape baseline`";

/// Stores the value, if there is one.
template <typename Target, typename Value>
bool take(Target& target, std::optional<Value> value) {
  if (value) target = static_cast<Target>(std::move(*value));
  return value.has_value();
}

/// Finds the enumerator, up to `last`, that is spelled so.
template <typename Enum>
bool take_enum(Enum& target, llvm::StringRef word, Enum last) {
  for (unsigned value = 0; value <= static_cast<unsigned>(last); ++value) {
    target = static_cast<Enum>(value);
    if (name_of(target) == word) return true;
  }
  return false;
}

bool read_nest_word(llvm::StringRef word, std::optional<Nest>& nest) {
  if (!nest) nest.emplace();
  if (word.consume_front("in=")) {
    const auto [owner, home] = word.split('#');
    return (owner.empty() || take(nest->home_class, words::decode_name(owner))) &&
           take(nest->home, words::decode_name(home));
  }
  if (!word.consume_front("like=") || nest->home.empty()) return false;
  const auto [context, traits] = word.split('.');
  return take(nest->context, words::decode_tokens(context)) &&
         take(nest->traits, words::decode_tokens(traits));
}

bool read_method_word(llvm::StringRef word, MethodRecord& method) {
  if (word == "@NoAllocation") return method.promises_no_allocation = true;
  if (word == "@Benchmark") return method.is_benchmark = true;
  if (word == "outline") return method.is_outline = true;
  if (word.consume_front("objects=")) {
    const auto [count, types] = word.split('~');
    return !count.getAsInteger(10, method.allocation_count) &&
           take(method.allocated_types, words::decode_tokens(types));
  }
  if (word.consume_front("bytes=")) return !word.getAsInteger(10, method.bytes_per_call.emplace());
  if (!word.consume_front("~")) return read_nest_word(word, method.nest);
  const auto [body, effects] = word.split('.');
  return take(method.body, words::decode_bits(body, body_bits)) &&
         take(method.effects, words::decode_bits(effects, effect_bits));
}

bool read_site_word(llvm::StringRef word, SiteRecord& site) {
  if (word == "throw-only") return site.only_when_throwing = true;
  if (word == "pays-off") return site.pays_off = true;
  if (word.consume_front("of=")) return take(site.callee, words::decode_name(word));
  if (!word.consume_front("~")) return false;
  const auto [arguments, sets] = word.split('.');
  const auto [inputs, uses] = sets.split('.');
  return take(site.shape.arguments, words::decode_bits(arguments, token_bits)) &&
         take(site.shape.inputs, words::decode_tokens(inputs)) &&
         take(site.shape.uses, words::decode_tokens(uses));
}

bool read_cost_word(llvm::StringRef word, CostRecord& cost) {
  cost.is_exact |= word.starts_with("bytes=");
  if (word.consume_front("bytes=") || word.consume_front("about=")) return !word.getAsInteger(10, cost.bytes);
  if (word.consume_front("places=")) return !word.getAsInteger(10, cost.instructions);
  if (word.consume_front("bypasses=")) {
    const auto [tests, ends] = word.split('/');
    return !tests.getAsInteger(10, cost.bypasses.tests) && !ends.getAsInteger(10, cost.bypasses.ends);
  }
  if (!word.consume_front("times=")) return take_enum(cost.certainty, word, alloc_model::Certainty::Guarded);
  const auto [first, last] = word.split("..");
  std::uint32_t least = 0, most = 0;
  if (first.getAsInteger(10, least) || (word.contains('.') ? last : first).getAsInteger(10, most))
    return false;
  cost.times = {static_cast<double>(least), static_cast<double>(most)};
  return least <= most && most > 0;
}

/// A type, or `Class#method`. One that starts with a dot is of `package`.
bool read_member(llvm::StringRef word, llvm::StringRef package, std::string& name) {
  if (!take(name, words::decode_name(word))) return false;
  if (name.front() == '.') name.insert(0, package);
  return true;
}

/// Each function answers whether its line was well formed and in its place.
class LineReader {
 public:
  explicit LineReader(Snapshot& snapshot) : snapshot_(snapshot) {}

  bool read(Words line) {
    if (line.size() < 2) return false;
    if (line[0] == "class") return read_class(line);
    if (snapshot_.classes.empty()) return read_condition(line[0], line.drop_front());
    if (line[0] == "virtual" || line[0] == "runs") return snapshot_.has_costs && read_dispatch(line);
    if (line[0].contains('(')) return read_method(line);
    if (line.size() < 3 || snapshot_.classes.back().methods.empty()) return false;
    MethodRecord& method = snapshot_.classes.back().methods.back();
    if (line[0] == "cost") return snapshot_.has_costs && read_cost(line, method.costs.emplace_back());
    return line[0] == "@NoEscape" ? read_promise(line, method.broken_promises.emplace_back())
                                  : read_site(line, method.sites.emplace_back());
  }

 private:
  bool read_condition(llvm::StringRef key, Words values) {
    Conditions& conditions = snapshot_.conditions;
    if (key == "analysis") return take(conditions.analysis, words::decode_name(values[0]));
    if (key == "jdk") {
      return values.size() == 2 && !values[0].getAsInteger(10, conditions.jdk_feature) &&
             take(conditions.jdk_version, words::decode_name(values[1]));
    }
    if (key == "hidden") {
      HiddenCopy& copy = snapshot_.hidden_copies.emplace_back();
      return values.size() == 2 && take(copy.name, words::decode_name(values[0])) &&
             !values[1].getAsInteger(10, copy.checksum);
    }
    if (key == "jvm") return llvm::json::isUTF8(conditions.jvm = llvm::join(values, " "));
    conditions.closed_world = values[0] == "closed";
    return key == "world" && (conditions.closed_world || values[0] == "open");
  }

  bool read_class(Words line) {
    ClassRecord& type = snapshot_.classes.emplace_back();
    return take(type.name, words::decode_name(line[1])) &&
           llvm::all_of(line.drop_front(2),
                        [&](llvm::StringRef word) { return read_nest_word(word, type.nest); });
  }

  bool read_method(Words line) {
    MethodRecord& method = snapshot_.classes.back().methods.emplace_back();
    const std::size_t open = line[0].rfind('(');
    if (!take_enum(method.allocates, line[1], alloc_model::Allocates::Yes)) return false;
    if (method.allocates == alloc_model::Allocates::No) method.bytes_per_call = 0;
    return take(method.name, words::decode_name(line[0].take_front(open))) &&
           take(method.parameters, words::decode_name(line[0].drop_front(open))) &&
           line.back().starts_with("~") && llvm::all_of(line.drop_front(2), [&](llvm::StringRef word) {
             return read_method_word(word, method);
           });
  }

  bool read_type(llvm::StringRef word, std::string& type) const {
    return read_member(word, snapshot_.classes.back().package(), type);
  }

  bool read_cost(Words line, CostRecord& cost) const {
    return take_enum(cost.kind, line[1], CostRecord::Kind::Virtual) && read_type(line[2], cost.name) &&
           llvm::all_of(line.drop_front(3), [&](llvm::StringRef word) { return read_cost_word(word, cost); });
  }

  bool read_dispatch(Words line) {
    std::vector<Dispatch>& all = snapshot_.dispatches;
    if (line.size() != 2) return false;
    if (line[0] == "virtual") return read_member(line[1], "", all.emplace_back().name);
    return !all.empty() && read_member(line[1], all.back().package(), all.back().targets.emplace_back());
  }

  bool read_site(Words line, SiteRecord& site) const {
    const auto [verdict, reason] = line[2].rtrim(']').split('[');
    return take_enum(site.kind, line[0], SiteKind::Call) && read_type(line[1], site.type) &&
           take_enum(site.verdict, verdict, Verdict::GlobalEscape) &&
           (reason.empty() || take_enum(site.reason, reason, Reason::Budget)) &&
           line.back().starts_with("~") &&
           llvm::all_of(line.drop_front(3), [&](llvm::StringRef word) { return read_site_word(word, site); });
  }

  bool read_promise(Words line, BrokenPromise& promise) const {
    return line.size() == 3 && read_type(line[1], promise.type) &&
           (line[2] == "unproven" || take_enum(promise.verdict.emplace(), line[2], Verdict::GlobalEscape));
  }

  Snapshot& snapshot_;
};

/// A merge may leave the lines in another order, but two entries of one name contradict each other.
llvm::Error sort_and_check(Snapshot& snapshot) {
  const auto class_name = [](const ClassRecord& type) { return std::tie(type.name); };
  const auto method_key = [](const MethodRecord& method) { return std::tie(method.name, method.parameters); };
  std::ranges::sort(snapshot.classes, {}, class_name);
  if (const auto twice = std::ranges::adjacent_find(snapshot.classes, {}, class_name);
      twice != snapshot.classes.end()) {
    return make_error("the class " + twice->name + " is listed twice" + renewal);
  }
  for (ClassRecord& type : snapshot.classes) {
    std::ranges::sort(type.methods, {}, method_key);
    if (const auto twice = std::ranges::adjacent_find(type.methods, {}, method_key);
        twice != type.methods.end()) {
      return make_error("the method " + type.name + "#" + twice->key() + " is listed twice" + renewal);
    }
  }
  std::ranges::stable_sort(snapshot.dispatches, {}, &Dispatch::name);
  if (snapshot.conditions.analysis.empty() || snapshot.conditions.jdk_version.empty()) {
    return make_error("the `analysis` or `jdk` line is missing" + renewal);
  }
  return llvm::Error::success();
}

llvm::Error read_format(Words line, Snapshot& snapshot) {
  unsigned format = 0;
  if (line.size() != 2 || line[0] != words::magic || line[1].getAsInteger(10, format) || format == 0) {
    return make_error("this is not a baseline: it does not start with `" + words::magic + "` and a number");
  }
  if (format > baseline_format) {
    return make_error("this baseline has format " + llvm::Twine(format) + ", which needs a newer jescape");
  }
  snapshot.has_costs = format > 1;
  return llvm::Error::success();
}

}  // namespace

bool is_baseline(llvm::StringRef start) {
  start.consume_front(byte_order_mark);
  return start.ltrim().starts_with(words::magic);
}

llvm::Expected<Snapshot> read_baseline(llvm::StringRef text, llvm::StringRef file) {
  text.consume_front(byte_order_mark);
  Snapshot snapshot;
  LineReader reader(snapshot);
  llvm::SmallVector<llvm::StringRef, 12> line;
  bool started = false;
  bool ended = false;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const auto [content, rest] = text.split('\n');
    text = rest;
    line.clear();
    llvm::SplitString(content, line);
    if (line.empty() || line[0].starts_with("#")) continue;
    const auto fail = [&](llvm::Error error) {
      return in_context(file + ":" + llvm::Twine(number), std::move(error));
    };
    if (!std::exchange(started, true)) {
      if (auto error = read_format(line, snapshot)) return fail(std::move(error));
    } else if (line[0] == "<<<<<<<") {
      return fail(make_error("the baseline has a merge conflict" + renewal));
    } else if (!ended && line.size() == 1 && line[0] == "end") {
      ended = true;
    } else if (ended || !reader.read(line)) {
      return fail(make_error("this line of the baseline is damaged" + renewal));
    }
  }
  if (!ended) return make_error(file + ": the baseline is cut short" + renewal);
  if (auto error = sort_and_check(snapshot)) return in_context(file, std::move(error));
  return snapshot;
}

}  // namespace jescape::gate
