#include "alloc-model/heap/workload.h"

#include <llvm/ADT/StringExtras.h>
#include <toml++/toml.h>

#include <cmath>

#include "support/error.h"
#include "support/input_files.h"

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;

constexpr std::size_t max_file_size = 256 * 1024;
constexpr double max_number = 1e15;
/// An exponential distribution is cut into this many fixed lifetimes, a quarter of its mean apart.
constexpr int exponential_steps = 32;

struct Unit {
  StringRef name;
  double factor;
};
struct Quantity {
  llvm::ArrayRef<Unit> units;
  StringRef example;
};

constexpr Unit size_units[] = {{"", 1},         {"b", 1},       {"k", 0x1p10},  {"kb", 0x1p10},
                               {"kib", 0x1p10}, {"m", 0x1p20},  {"mb", 0x1p20}, {"mib", 0x1p20},
                               {"g", 0x1p30},   {"gb", 0x1p30}, {"gib", 0x1p30}};
constexpr Unit time_units[] = {{"", 1}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600}};
constexpr Unit no_unit[] = {{"", 1}};
constexpr Quantity size = {size_units, "a size such as 24 or \"20m\""};
constexpr Quantity duration = {time_units, "a time such as \"50ms\", \"10s\" or \"5min\""};
constexpr Quantity amount = {no_unit, "a number"};

/// Reads the keys of one table. The first fault goes to `fault`.
class Section {
 public:
  Section(const toml::table& table, std::string& fault, std::initializer_list<StringRef> keys)
      : table_(table), fault_(fault) {
    for (const auto& [key, value] : table) {
      if (llvm::is_contained(keys, StringRef(key.str()))) continue;
      refuse(key.str(), "is no key here; the keys are " + llvm::join(keys, ", "));
    }
  }

  bool has(StringRef key) const { return table_.contains(key); }

  void refuse(StringRef key, const llvm::Twine& problem) const {
    const toml::node& node = has(key) ? *table_.get(key) : table_;
    if (fault_.empty())
      fault_ = ("line " + llvm::Twine(node.source().begin.line) + ": `" + key + "` " + problem).str();
  }

  std::string text(StringRef key) const {
    if (has(key) && !table_[key].is_string()) refuse(key, "must be a string");
    return table_[key].value_or(std::string());
  }
  bool says(StringRef key, StringRef word) const {
    return word.equals_insensitive(table_[key].value_or(std::string()));
  }

  /// The index of the word; the first is the default.
  std::size_t choice(StringRef key, std::initializer_list<StringRef> words) const {
    const auto* found = llvm::find_if(words, [&](StringRef word) { return !has(key) || says(key, word); });
    if (found != words.end()) return found - words.begin();
    refuse(key, "must be one of " + llvm::join(words, ", "));
    return 0;
  }

  /// The key is required if there is no `otherwise`.
  double number(StringRef key, const Quantity& quantity,
                std::optional<double> otherwise = std::nullopt) const {
    if (!has(key) && otherwise) return *otherwise;
    double value = table_[key].value_or(-1.0);
    if (std::optional<std::string> written = table_[key].value<std::string>()) {
      StringRef digits = StringRef(*written).take_while([](char c) { return llvm::isDigit(c) || c == '.'; });
      StringRef name = StringRef(*written).drop_front(digits.size()).trim();
      const Unit* unit =
          llvm::find_if(quantity.units, [&](const Unit& u) { return name.equals_insensitive(u.name); });
      bool is_valid = unit != quantity.units.end() && !digits.empty() && llvm::to_float(digits, value);
      value = is_valid ? value * unit->factor : -1;
    }
    if (value >= 0 && value <= max_number) return value;
    refuse(key, llvm::Twine(has(key) ? "must be " : "is missing: give ") + quantity.example);
    return 1;
  }

 private:
  const toml::table& table_;
  std::string& fault_;
};

DeclaredObjects read_objects(const toml::table& table, double seconds, std::string& fault) {
  Section section(table, fault,
                  {"name", "size", "size_spread", "count", "per_second", "from", "until", "lifetime",
                   "distribution", "holds", "fate", "locks"});
  DeclaredObjects objects;
  objects.name = section.text("name");
  if (objects.name.empty()) section.refuse("name", "is missing");
  objects.object_bytes = section.number("size", size);
  if (objects.object_bytes < 8) section.refuse("size", "must be 8 bytes or more");
  objects.size_spread = section.number("size_spread", size, 0);
  if (objects.size_spread > objects.object_bytes)
    section.refuse("size_spread", "must not be more than `size`");
  objects.born = {section.number("from", duration, 0), section.number("until", duration, seconds)};
  if (objects.born.to > seconds) section.refuse("until", "lies after the end of the run");
  if (objects.born.length() < 0) section.refuse("from", "lies after `until` or the end of the run");
  if (section.has("count") == section.has("per_second"))
    section.refuse("count", "or `per_second` is needed, but not both");
  objects.count =
      section.number("count", amount, section.number("per_second", amount, 0) * objects.born.length());
  objects.lifetime = section.says("lifetime", "forever") ? never : section.number("lifetime", duration, 0);
  objects.is_exponential = section.choice("distribution", {"fixed", "exponential"}) == 1;
  objects.holds_references = section.choice("holds", {"primitives", "references"}) == 1;
  constexpr Removal removals[] = {Removal::Never, Removal::StackAllocation, Removal::ScalarReplacement};
  objects.removal = removals[section.choice("fate", {"heap", "stack", "replaced"})];
  objects.locks = section.number("locks", amount, 0);
  return objects;
}

void read_threads(const toml::table& table, Workload& workload, std::string& fault) {
  Section section(table, fault, {"running", "blocked", "loop_time", "loop_turns"});
  workload.threads.running = section.number("running", amount, 1);
  if (workload.threads.running < 1) section.refuse("running", "must be 1 or more");
  workload.blocked_threads = section.number("blocked", amount, 0);
  workload.threads.loop_seconds = section.number("loop_time", duration, 0);
  if (section.has("loop_time"))
    workload.threads.loop_turns = std::max(1.0, section.number("loop_turns", amount));
}

llvm::Expected<Workload> read_document(const toml::table& document) {
  std::string fault;
  if (document["schema"].value_or(1) > 1) return make_error("it is for a later release of jescape");
  Section section(document, fault, {"schema", "jvm", "duration", "threads", "objects"});
  Workload workload;
  workload.jvm = section.text("jvm");
  workload.seconds = section.number("duration", duration);
  if (workload.seconds == 0) section.refuse("duration", "must be more than 0");
  if (const toml::table* threads = document["threads"].as_table()) {
    read_threads(*threads, workload, fault);
  } else if (section.has("threads")) {
    section.refuse("threads", "must be a [threads] table");
  }
  const toml::array* objects = document["objects"].as_array();
  if (!objects || !objects->is_array_of_tables()) {
    section.refuse("objects", "must be one or more [[objects]] tables");
  } else {
    for (const toml::node& each : *objects) {
      workload.objects.push_back(read_objects(*each.as_table(), workload.seconds, fault));
    }
  }
  if (!fault.empty()) return make_error(fault);
  return workload;
}

}  // namespace

void DeclaredObjects::add_to(Load& load) const {
  auto add = [&](double share, double seconds) {
    Period dies = {born.from + seconds, born.to + seconds};
    load.batches.push_back(
        {born, dies, share * count * object_bytes, object_bytes, removal, holds_references});
  };
  for (int step = 0; is_exponential && step < exponential_steps; ++step) {
    double later = step + 1 < exponential_steps ? std::exp(-(step + 1) / 4.0) : 0;
    add(std::exp(-step / 4.0) - later, lifetime * (step + 0.5) / 4);
  }
  if (!is_exponential) add(1, lifetime);
  if (lifetime > 0) {
    const double alive_at_once = lifetime < born.length() ? count * lifetime / born.length() : count;
    load.kept_sizes.push_back(
        {object_bytes - size_spread, object_bytes + size_spread, alive_at_once * object_bytes});
  }
  (removal == Removal::Never ? load.other_locks : load.elidable_locks) += locks * count;
}

llvm::Expected<Workload> parse_workload(StringRef text) {
  if (text.size() > max_file_size) return make_error("a workload may have 256 KiB at most");
  try {
    return read_document(toml::parse(std::string_view(text)));
  } catch (const toml::parse_error& error) {
    return make_error("line " + llvm::Twine(error.source().begin.line) + ": " + error.description());
  }
}

llvm::Expected<Workload> read_workload(const std::string& path) {
  auto file = read_file(path);
  if (!file) return make_error(path + ": " + file.getError().message());
  llvm::Expected<Workload> workload = parse_workload((*file)->getBuffer());
  if (!workload) return in_context(path, workload.takeError());
  return workload;
}

}  // namespace jescape::alloc_model
