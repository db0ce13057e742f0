#include "cli/command.h"
#include "lsp/server.h"
#include "support/system/paths.h"

namespace jescape::cli {
namespace {

class LspCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.jvm();
    options.flag("--stdio", is_stdio_named_, "Changes nothing; some editors pass it");
  }

  bool reads_config_itself() const override { return true; }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    lsp::Options options{settings, !settings.no_config};
    // The editor is given links to the files that it leads to.
    if (!settings.config.empty()) options.settings.config = absolute_path(settings.config);
    lsp::serve(std::move(options));
  }

 private:
  bool is_stdio_named_ = false;
};

const Registration<LspCommand> registration({
    .name = "lsp",
    .summary = "Show the bytes and the verdicts in an editor, as a language server",
    .examples = "  jescape lsp\n"
                "  jescape lsp --classpath @cp.txt --jdk ~/jdk-25",
});

}  // namespace
}  // namespace jescape::cli
