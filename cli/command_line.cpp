#include "cli/command_line.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <array>
#include <list>

#include "cli/output.h"
#include "driver/config/config.h"
#include "driver/config/jvm_option.h"
#include "support/error.h"
#include "support/input_files.h"
#include "support/suggestions.h"
#include "support/system/paths.h"
#include "support/version.h"

namespace jescape::cli {
namespace {

constexpr unsigned max_jobs = 1024;
constexpr const char* common_group = "Options of every command";

/// The order of `--help`, from looking to gating.
constexpr std::array<llvm::StringLiteral, 13> help_order = {
    "scan",   "explain", "forecast", "record", "heap", "compare", "annotate",
    "report", "lsp",     "hot",      "check",  "diff", "baseline"};

constexpr const char* overview_examples = R"(Examples:
  jescape scan app.jar --classpath 'lib/*'
  jescape explain app.jar 'com.acme.Checkout#total' --source src/main/java
  jescape report app.jar --source src/main/java --out report.html

`jescape COMMAND --help` describes a command.
Exit status: 0 done; 1 a regression or a broken promise; 2 bad usage, or input that cannot be read or judged.)";

/// One command, with the parser's record of its arguments.
class Subcommand final : public Options {
 public:
  Subcommand(CLI::App& program, const RegisteredCommand& registered)
      : command_(*registered.command),
        app_(*program.add_subcommand(registered.info.name.str(), registered.info.summary.str())) {
    app_.group("Commands");
    app_.footer(registered.info.examples.empty() ? ""
                                                 : "Examples:\n" + registered.info.examples.trim('\n').str());
    command_.declare(*this);
    declare_common();
  }

  bool was_chosen() const { return app_.parsed(); }

  /// Takes a command to run off the end of the arguments, as the parser would split a word such as `[1,2]`.
  void take_command_to_run(llvm::ArrayRef<std::string>& arguments) {
    if (!command_to_run_ || arguments.size() < 2 || arguments[1] != app_.get_name()) return;
    const llvm::ArrayRef<std::string> rest =
        arguments.drop_until([](llvm::StringRef word) { return word == "--"; });
    if (!rest.empty()) command_to_run_->assign(rest.begin() + 1, rest.end());
    arguments = arguments.drop_back(rest.size());
  }

  llvm::Expected<ExitStatus> run() {
    settings_.color = color_ == "always"  ? ColorChoice::Always
                      : color_ == "never" ? ColorChoice::Never
                                          : ColorChoice::Auto;
    set_message_color(settings_.color);
    set_job_count(jobs_);
    if (last_positional_) {
      if (settings_.inputs.empty()) return make_error(last_positional_name_ + " is required");
      *last_positional_ = settings_.inputs.back();
      settings_.inputs.pop_back();
    }
    settle_paths();
    if (llvm::Error error = driver::settle_jvm_flags(settings_.jvm, "", settings_.warnings))
      return in_context("--jvm", std::move(error));
    if (command_.reads_config_itself()) return command_.run(settings_);
    if (settings_.config.empty() && !settings_.no_config) settings_.config = driver::find_config();
    if (!settings_.config.empty()) {
      if (llvm::Error error = driver::apply_config(settings_)) return error;
    }
    print_warnings(settings_.warnings);
    // What is named stays safe even if this command has no use for it.
    for (const auto* paths : {&settings_.inputs, &settings_.classpath, &settings_.sources})
      llvm::for_each(*paths, note_input);
    return command_.run(settings_);
  }

  void flag(llvm::StringRef name, bool& target, llvm::StringRef help) override {
    app_.add_flag(name.str(), target, help.str())->option_text(" ")->group(group_);
  }

  void number(llvm::StringRef name, unsigned& target, llvm::StringRef help) override {
    add_number(name, target, help, std::numeric_limits<unsigned>::max());
  }

  void value(llvm::StringRef name, llvm::StringRef placeholder, std::string& target,
             llvm::StringRef help) override {
    const bool positional = !name.starts_with("-");
    CLI::Option* option = add_value(name, positional ? "" : placeholder, target, help);
    if (positional && has_inputs_) {
      // The parser gives every word to INPUT..., so `run` takes the last one back.
      last_positional_ = &target;
      last_positional_name_ = name;
    } else if (positional) {
      option->required();
    }
  }

  void values(llvm::StringRef name, llvm::StringRef placeholder, std::vector<std::string>& target,
              llvm::StringRef help) override {
    app_.add_option(name.str(), target, help.str())
        ->allow_extra_args(!name.starts_with("-"))
        ->option_text(placeholder.empty() ? "..." : placeholder.str())
        ->group(group_);
  }

  void command_to_run(std::vector<std::string>& target, llvm::StringRef help) override {
    command_to_run_ = &target;
    app_.add_option_function<std::vector<std::string>>(
            "COMMAND", [](const auto&) { throw CLI::ValidationError("put `--` before the command to run"); },
            help.str())
        ->option_text("...");
  }

  void inputs() override {
    has_inputs_ = true;
    values("INPUT", "", settings_.inputs,
           "Jars, wars, aars, jmods, class folders or files, or a built Maven or Gradle project");
  }

  void sources() override {
    values("--source", "DIR", settings_.sources, "A folder of sources, or a -sources.jar; may be repeated");
  }

  void jvm() override {
    value("--jvm", "FLAGS", settings_.jvm, "The flags of the JVM to model; a whole command line will do");
  }

  void hot() override {
    values("--hot", "GLOB", settings_.hot,
           "An entry point of the hot paths, as Class#method; may be repeated");
  }

  void formats(llvm::ArrayRef<llvm::StringRef> names) override {
    settings_.format = names.front();
    add_choice("--format", "FORMAT", settings_.format, "", {names.begin(), names.end()});
  }

  void out(llvm::StringRef placeholder, llvm::StringRef help) override {
    value("-o,--out", placeholder, settings_.out, help);
  }

 private:
  /// Lists of paths get their slashes where they are split.
  void settle_paths() {
    for (std::string& path : llvm::concat<std::string>(settings_.inputs, settings_.sources))
      path = with_slashes(path);
    for (std::string* path : {&settings_.jdk, &settings_.config, &settings_.out}) *path = with_slashes(*path);
  }

  void declare_common() {
    group_ = common_group;
    values("--classpath", "PATHS", settings_.classpath,
           "Libraries to follow calls into: a:b (a;b on Windows), 'lib/*' or @file");
    value("--jdk", "HOME", settings_.jdk, "The JDK to link against (default: JAVA_HOME, then java on PATH)");
    flag("--closed-world", settings_.closed_world, "Assume that no other code extends the classes given");
    flag("--open-world", settings_.open_world,
         "Assume that other code may, whatever jescape.toml or a profile says");
    app_.get_option("--open-world")->excludes("--closed-world");
    add_number("-j,--jobs", jobs_, "Threads to use (default: one for each core)", max_jobs);
    add_choice("--color", "WHEN", color_, "Use colour: ", {"auto", "always", "never"});
    value("--config", "FILE", settings_.config, "Read this file instead of the project's jescape.toml");
    flag("--no-config", settings_.no_config, "Read no jescape.toml");
    app_.get_option("--no-config")->excludes("--config");
  }

  CLI::Option* add_value(llvm::StringRef name, llvm::StringRef placeholder, std::string& target,
                         llvm::StringRef help) {
    CLI::Option* option = app_.add_option(name.str(), target, help.str());
    if (name.starts_with("-")) option->take_last();
    return option->option_text(placeholder.empty() ? " " : placeholder.str())->group(group_);
  }

  void add_choice(llvm::StringRef name, llvm::StringRef placeholder, std::string& target,
                  const std::string& help, const std::vector<llvm::StringRef>& choices) {
    const std::string list = llvm::join(choices, ", ");
    const auto check = [list,
                        known = std::vector<std::string>(choices.begin(), choices.end())](std::string& word) {
      word = llvm::StringRef(word).lower();
      return llvm::is_contained(known, word) ? "" : "`" + word + "` is not one of " + list;
    };
    add_value(name, placeholder, target, help + list + " (default: " + target + ")")
        ->transform(CLI::Validator(check, ""));
  }

  void add_number(llvm::StringRef name, unsigned& target, llvm::StringRef help, unsigned limit) {
    const auto store =
        [&target, limit,
         option = name.rsplit(',').first == name ? name : name.rsplit(',').second](const std::string& word) {
          if (!llvm::to_integer(word, target, 10) || target > limit) {
            throw CLI::ValidationError(option.str(),
                                       "`" + word + "` is not a number from 0 to " + std::to_string(limit));
          }
        };
    app_.add_option_function<std::string>(name.str(), store, help.str())
        ->take_last()
        ->option_text("N")
        ->group(group_);
  }

  Command& command_;
  CLI::App& app_;
  Settings settings_;
  const char* group_ = "Options";
  std::string color_ = "auto";
  unsigned jobs_ = 0;
  bool has_inputs_ = false;
  std::vector<std::string>* command_to_run_ = nullptr;
  std::string* last_positional_ = nullptr;
  std::string last_positional_name_;
};

llvm::Error unknown_command(llvm::StringRef word) {
  std::vector<std::string> names;
  for (const RegisteredCommand& registered : registered_commands()) names.emplace_back(registered.info.name);
  return make_error("`" + word + "` is not a command" + did_you_mean(word, names) +
                    "\n`jescape --help` lists them");
}

llvm::Expected<ExitStatus> parse_and_run(llvm::ArrayRef<std::string> arguments) {
  CLI::App app("Proves which Java allocations escape, explains why, and says what they cost.", "jescape");
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", "jescape " + version().str(), "Print the version");
  app.footer(overview_examples);
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("Positionals", "Arguments");
  app.get_formatter()->column_width(26);

  llvm::sort(registered_commands(), [](const RegisteredCommand& left, const RegisteredCommand& right) {
    return llvm::find(help_order, left.info.name) < llvm::find(help_order, right.info.name);
  });
  std::list<Subcommand> commands;
  for (const RegisteredCommand& registered : registered_commands()) commands.emplace_back(app, registered);
  const auto chosen = [&] { return llvm::find_if(commands, std::mem_fn(&Subcommand::was_chosen)); };

  llvm::ArrayRef<std::string> words = arguments;
  for (Subcommand& command : commands) command.take_command_to_run(words);
  try {
    // The parser takes them last to first, and without the program's name.
    app.parse(std::vector<std::string>(words.rbegin(), std::prev(words.rend())));
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    if (llvm::Error error = write_output({}, [&](report::Terminal& out) { out.stream() << text.str(); }))
      return error;
    return ExitStatus::Done;
  } catch (const CLI::ParseError& error) {
    const bool named = chosen() != commands.end();
    if (!named && arguments[1][0] != '-') return unknown_command(arguments[1]);
    const std::string command = named ? app.get_subcommands().front()->get_name() + " " : "";
    return make_error(std::string(error.what()) + "\n`jescape " + command + "--help` shows the usage");
  }
  if (chosen() != commands.end()) return chosen()->run();
  llvm::errs() << app.help();
  return ExitStatus::Failed;
}

}  // namespace

ExitStatus run_command_line(llvm::ArrayRef<std::string> arguments) {
  end_when_exhausted(static_cast<int>(ExitStatus::Failed));
  llvm::Expected<ExitStatus> status = parse_and_run(arguments);
  if (status) return *status;
  print_error(llvm::toString(status.takeError()));
  return ExitStatus::Failed;
}

}  // namespace jescape::cli
