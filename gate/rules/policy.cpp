#include "gate/rules/policy.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <toml++/toml.h>

#include <array>

#include "support/error.h"
#include "support/glob.h"

namespace jescape::gate {

namespace {

constexpr std::array<llvm::StringRef, 4> change_names = {"escapes", "allocates", "promise", "allocates-more"};
constexpr std::array<llvm::StringRef, 3> level_names = {"off", "report", "fail"};

class PolicyReader {
 public:
  explicit PolicyReader(llvm::StringRef file) : file_(file) {}

  llvm::Error read(const toml::node& node, Policy& policy) const {
    const toml::table* table = node.as_table();
    if (!table) return fail(node, "`gate` must be a table: write [gate]");
    for (const auto& [key, value] : *table) {
      if (auto error = read_key(key.str(), value, policy)) return error;
    }
    return llvm::Error::success();
  }

  llvm::Error read_key(llvm::StringRef key, const toml::node& value, Policy& policy) const {
    if (key == "packages") return read_patterns(key, value, policy.packages);
    if (key == "hot" || key == "no_new_allocation") return read_patterns(key, value, policy.hot);
    if (key == "rules") return read_rules(value, policy);
    if (key != "accept") {
      return fail(value, "unknown key `" + key + "` in [gate]; the keys are packages, hot, rules, accept");
    }
    const toml::array* entries = value.as_array();
    if (!entries || !(entries->empty() || entries->is_array_of_tables())) {
      return fail(value, "`accept` must be a list of tables: write [[gate.accept]]");
    }
    for (const toml::node& entry : *entries) {
      if (auto error = read_acceptance(*entry.as_table(), policy.accepted.emplace_back())) return error;
    }
    return llvm::Error::success();
  }

 private:
  std::string origin(const toml::node& node) const {
    return (file_ + ":" + llvm::Twine(node.source().begin.line)).str();
  }

  llvm::Error fail(const toml::node& node, const llvm::Twine& message) const {
    return make_error(origin(node) + ": " + message);
  }

  llvm::Expected<Pattern> read_text(llvm::StringRef key, const toml::node& value) const {
    const auto* text = value.as_string();
    const llvm::StringRef trimmed = text ? llvm::StringRef(text->get()).trim() : "";
    if (trimmed.empty()) return fail(value, "`" + key + "` needs text in quotes");
    return Pattern{trimmed.str(), origin(value)};
  }

  llvm::Error read_patterns(llvm::StringRef key, const toml::node& value, std::vector<Pattern>& into) const {
    const toml::array* list = value.as_array();
    if (!list) return read_text(key, value).moveInto(into.emplace_back());
    for (const toml::node& item : *list) {
      if (auto error = read_text(key, item).moveInto(into.emplace_back())) return error;
    }
    return llvm::Error::success();
  }

  llvm::Error read_rules(const toml::node& node, Policy& policy) const {
    if (!node.is_table()) return fail(node, "`rules` must be a table: write [gate.rules]");
    for (const auto& [key, value] : *node.as_table()) {
      const auto* change = llvm::find(change_names, llvm::StringRef(key.str()));
      if (change == change_names.end() && key != "hot") {
        return fail(value, "unknown rule `" + llvm::StringRef(key.str()) + "`; the rules are " +
                               llvm::join(change_names, ", ") + ", hot");
      }
      const auto* level =
          llvm::find(level_names, llvm::StringRef(value.value_or(std::string())).trim().lower());
      if (level == level_names.end())
        return fail(value, "`" + llvm::StringRef(key.str()) + R"(` must be "fail", "report" or "off")");
      (key == "hot" ? policy.hot_level : policy.levels[change - change_names.begin()]) =
          static_cast<Level>(level - level_names.begin());
    }
    return llvm::Error::success();
  }

  llvm::Error read_change(const toml::node& value, llvm::StringRef name, Acceptance& acceptance) const {
    acceptance.is_for_hot_paths = name == "hot" || name == "new-allocation";
    if (acceptance.is_for_hot_paths) return llvm::Error::success();
    const auto* found = llvm::find(change_names, name);
    if (found == change_names.end())
      return fail(value, "unknown change `" + name + "`; the changes are " + llvm::join(change_names, ", ") +
                             ", hot");
    acceptance.change = static_cast<ChangeKind>(found - change_names.begin());
    return llvm::Error::success();
  }

  llvm::Error read_acceptance(const toml::table& table, Acceptance& acceptance) const {
    for (const auto& [toml_key, value] : table) {
      const llvm::StringRef key = toml_key.str();
      if (!llvm::is_contained({"method", "cause", "change", "type", "reason"}, key)) {
        return fail(value, "unknown key `" + key +
                               "` in [[gate.accept]]; the keys are method, cause, change, type, reason");
      }
      auto given = read_text(key, value);
      if (!given) return given.takeError();
      if (key == "method") acceptance.method = *given;
      if (key == "cause") acceptance.cause = *given;
      if (key == "type") acceptance.type = *given;
      if (key == "reason") acceptance.reason = given->text;
      if (key == "change") {
        if (auto error = read_change(value, given->text, acceptance)) return error;
      }
    }
    if (!acceptance.method && !acceptance.cause)
      return fail(table, "[[gate.accept]] needs a `method` or a `cause`");
    if (acceptance.reason.empty()) return fail(table, "[[gate.accept]] needs a `reason`");
    return llvm::Error::success();
  }

  llvm::StringRef file_;
};

}  // namespace

llvm::StringRef name_of(ChangeKind kind) { return change_names[static_cast<std::size_t>(kind)]; }

bool Pattern::matches(llvm::StringRef name) const { return glob_matches(text, name); }

bool Pattern::covers_package(llvm::StringRef package) const {
  // People write `com.acme.*` for the classes of com.acme too.
  if (matches((package + ".").str())) return true;
  while (!matches(package)) {
    if (!package.contains('.')) return false;
    package = package.rsplit('.').first;
  }
  return true;
}

llvm::Error read_policy(const toml::node& table, llvm::StringRef file, Policy& policy) {
  return PolicyReader(file).read(table, policy);
}

llvm::Error read_hot(const toml::node& patterns, llvm::StringRef file, Policy& policy) {
  return PolicyReader(file).read_key("hot", patterns, policy);
}

}  // namespace jescape::gate
