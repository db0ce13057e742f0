#include "driver/config/config.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <toml++/toml.h>

#include "alloc-model/jvm_flags.h"
#include "driver/config/jvm_option.h"
#include "gate/rules/policy.h"
#include "support/error.h"
#include "support/input_files.h"
#include "support/suggestions.h"
#include "support/system/paths.h"

namespace jescape::driver {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr std::int64_t format_version = 1;

class ConfigReader {
 public:
  explicit ConfigReader(llvm::StringRef file) : file_(file) {}

  llvm::Expected<Settings> read(const toml::table& root) {
    // A newer file may have keys that we do not know, and its version is the better message.
    if (const toml::node* version = root.get("version");
        version && version->value_exact<std::int64_t>() != format_version) {
      return fail(*version,
                  "this release of jescape reads `version = " + llvm::Twine(format_version) + "` only");
    }
    for (const auto& [key, value] : root) {
      if (llvm::Error error = read_key(key.str(), value)) return error;
    }
    for (const gate::Pattern& pattern : policy_.hot) settings_.hot.push_back(pattern.text);
    settings_.policy = std::make_shared<const gate::Policy>(std::move(policy_));
    return settings_;
  }

 private:
  llvm::Error read_key(llvm::StringRef key, const toml::node& value) {
    if (key == "version") return llvm::Error::success();
    if (key == "inputs") return read_paths(key, value, settings_.inputs);
    if (key == "sources") return read_paths(key, value, settings_.sources);
    if (key == "classpath") return read_classpath(value);
    if (key == "jdk") return read_jdk(value);
    if (key == "world") return read_world(value);
    if (key == "jvm") return read_jvm(value);
    if (key == "editor") return read_editor(value);
    if (key == "gate") return gate::read_policy(value, file_, policy_);
    if (key == "hot") return gate::read_hot(value, file_, policy_);
    return fail(value, "unknown key `" + key + "`" +
                           did_you_mean(key, {"version", "inputs", "sources", "classpath", "jdk", "world",
                                              "jvm", "hot", "gate", "editor"}));
  }

  llvm::Error read_strings(llvm::StringRef key, const toml::node& value,
                           std::vector<std::string>& strings) const {
    const auto add = [&](const toml::node& item) {
      if (item.is_string()) strings.push_back(item.as_string()->get());
      return item.is_string();
    };
    if (value.is_array() ? llvm::all_of(*value.as_array(), add) : add(value)) return llvm::Error::success();
    return fail(value, "`" + key + "` must be a string or a list of strings");
  }

  llvm::Error read_paths(llvm::StringRef key, const toml::node& value,
                         std::vector<std::string>& paths) const {
    if (llvm::Error error = read_strings(key, value, paths)) return error;
    if (llvm::is_contained(paths, "")) return fail(value, "`" + key + "` holds an empty path");
    for (std::string& item : paths) item = resolve(item);
    return llvm::Error::success();
  }

  llvm::Error read_classpath(const toml::node& value) {
    std::vector<std::string> lists;
    if (llvm::Error error = read_strings("classpath", value, lists)) return error;
    for (const std::string& list : lists) {
      for (llvm::StringRef entry : split_path_list(list)) {
        const std::string mark = entry.consume_front("@") ? "@" : "";
        if (!entry.empty()) settings_.classpath.push_back(mark + resolve(entry));
      }
    }
    return llvm::Error::success();
  }

  llvm::Error read_jdk(const toml::node& value) {
    if (!value.is_string()) return fail(value, "`jdk` must be the path of a JDK, as a string");
    settings_.jdk = resolve(value.as_string()->get());
    return llvm::Error::success();
  }

  llvm::Error read_world(const toml::node& value) {
    const std::string world = llvm::StringRef(value.value_or(std::string())).trim().lower();
    if (world != "open" && world != "closed") return fail(value, R"(`world` must be "open" or "closed")");
    settings_.closed_world = world == "closed";
    settings_.open_world = world == "open";
    return llvm::Error::success();
  }

  llvm::Error read_jvm(const toml::node& value) {
    std::vector<std::string> flags;
    if (llvm::Error error = read_strings("jvm", value, flags)) return error;
    settings_.jvm = llvm::join(flags, "\n");
    if (llvm::Error error = settle_jvm_flags(settings_.jvm, path::parent_path(file_), settings_.warnings)) {
      return fail(value, llvm::toString(std::move(error)));
    }
    return llvm::Error::success();
  }

  llvm::Error read_sample_bytes(const toml::node& value) {
    const std::string size =
        value.is_integer() ? std::to_string(value.as_integer()->get()) : value.value_or(std::string());
    settings_.editor.sample_bytes = alloc_model::parse_jvm_size(size).value_or(0);
    if (settings_.editor.sample_bytes > 0) return llvm::Error::success();
    return fail(value, R"(`sample_bytes` must be a size, such as 1 or "512k")");
  }

  llvm::Error read_editor(const toml::node& value) {
    if (!value.is_table()) return fail(value, "`editor` must be a table: write [editor]");
    for (const auto& [name, path] : *value.as_table()) {
      const llvm::StringRef key = name.str();
      if (key == "sample_bytes") {
        if (llvm::Error error = read_sample_bytes(path)) return error;
        continue;
      }
      if (key != "profile" && key != "baseline")
        return fail(path,
                    "unknown key `" + key + "` in [editor]; the keys are profile, sample_bytes, baseline");
      const std::string written = path.value_exact<std::string>().value_or("");
      if (written.empty()) return fail(path, "`" + key + "` must be the path of a file, as a string");
      (key == "profile" ? settings_.editor.profile : settings_.editor.baseline) = resolve(written);
    }
    return llvm::Error::success();
  }

  std::string resolve(llvm::StringRef written) const { return path_from(path::parent_path(file_), written); }

  llvm::Error fail(const toml::node& where, const llvm::Twine& message) const {
    return make_error(file_ + ":" + llvm::Twine(where.source().begin.line) + ": " + message);
  }

  llvm::StringRef file_;
  Settings settings_;
  gate::Policy policy_;
};

llvm::Expected<Settings> read_config(llvm::StringRef file) {
  const auto buffer = read_file(file);
  if (!buffer) return make_error("cannot read " + file + ": " + buffer.getError().message());
  try {
    return ConfigReader(file).read(toml::parse(std::string_view((*buffer)->getBuffer())));
  } catch (const toml::parse_error& error) {
    return make_error(file + ":" + llvm::Twine(error.source().begin.line) +
                      ": not TOML in UTF-8: " + error.what());
  }
}

template <typename Value>
void fill_in(Value& setting, Value& configured) {
  if (setting.empty()) setting = std::move(configured);
}

}  // namespace

std::string find_config() {
  llvm::SmallString<128> working;
  if (fs::current_path(working)) return "";
  if (fs::exists(config_name)) return config_name;
  std::string nearest;
  std::string up;
  for (llvm::StringRef folder = working; !folder.empty(); folder = path::parent_path(folder), up += "../") {
    if (nearest.empty() && fs::exists(up + config_name)) nearest = up + config_name;
    if (fs::exists(up + ".git")) return nearest;
  }
  return "";
}

llvm::Error apply_config(Settings& settings) {
  llvm::Expected<Settings> configured = read_config(settings.config);
  if (!configured) return configured.takeError();
  fill_in(settings.inputs, configured->inputs);
  fill_in(settings.classpath, configured->classpath);
  fill_in(settings.sources, configured->sources);
  fill_in(settings.jdk, configured->jdk);
  fill_in(settings.jvm, configured->jvm);
  if (!settings.closed_world && !settings.open_world) {
    settings.closed_world = configured->closed_world;
    settings.open_world = configured->open_world;
  }
  // These add up, so that an option cannot loosen the gate.
  llvm::append_range(settings.hot, configured->hot);
  settings.policy = configured->policy;
  settings.editor = configured->editor;
  return llvm::Error::success();
}

}  // namespace jescape::driver
