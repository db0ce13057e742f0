// Subcommands. A file that defines a Command and a `const Registration<ItsCommand>` adds one.
//
// Invariant: the argument parser is slow to compile, so only cli/command_line.cpp sees it.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <memory>
#include <string>
#include <vector>

#include "cli/settings.h"

namespace jescape::cli {

/// A command that returns an error ends with `Failed`, after the error is printed.
enum class ExitStatus : std::uint8_t { Done = 0, Findings = 1, Failed = 2 };

/// Where a command declares its arguments. `name` is `--method`, or `BASE` for a positional argument,
/// which is required. Every command has --classpath, --jdk, --closed-world, --jobs, --color and --config.
class Options {
 public:
  virtual ~Options() = default;

  virtual void flag(llvm::StringRef name, bool& target, llvm::StringRef help) = 0;
  virtual void number(llvm::StringRef name, unsigned& target, llvm::StringRef help) = 0;
  virtual void value(llvm::StringRef name, llvm::StringRef placeholder, std::string& target,
                     llvm::StringRef help) = 0;
  /// An option that may be repeated.
  virtual void values(llvm::StringRef name, llvm::StringRef placeholder, std::vector<std::string>& target,
                      llvm::StringRef help) = 0;
  /// `-- COMMAND...`, whose words are taken as they are.
  virtual void command_to_run(std::vector<std::string>& target, llvm::StringRef help) = 0;

  // These fill in the Settings.
  /// `INPUT...`, which may be left out: Session::open says so if jescape.toml names none either.
  virtual void inputs() = 0;
  virtual void sources() = 0;
  virtual void jvm() = 0;
  virtual void hot() = 0;
  /// `--format`; the first is the default.
  virtual void formats(llvm::ArrayRef<llvm::StringRef> names) = 0;
  virtual void out(llvm::StringRef placeholder = "FILE",
                   llvm::StringRef help = "Write to this file instead of standard output") = 0;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Options& options) = 0;
  virtual llvm::Expected<ExitStatus> run(const Settings& settings) = 0;
  /// If so, `run` gets the options alone, and a jescape.toml that is at fault stops nothing.
  virtual bool reads_config_itself() const { return false; }
};

struct CommandInfo {
  llvm::StringRef name;
  /// One line, with no full stop.
  llvm::StringRef summary;
  /// Lines for the end of `--help`, each indented by two spaces.
  llvm::StringRef examples;
};

struct RegisteredCommand {
  CommandInfo info;
  std::unique_ptr<Command> command;
};

inline std::vector<RegisteredCommand>& registered_commands() {
  static std::vector<RegisteredCommand> commands;
  return commands;
}

template <typename ItsCommand>
struct Registration {
  explicit Registration(const CommandInfo& info) {
    registered_commands().push_back({info, std::make_unique<ItsCommand>()});
  }
};

}  // namespace jescape::cli
