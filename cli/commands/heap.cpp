// `jescape heap`: what allocations cost in collections, and what removing them would gain.
#include "cli/command.h"
#include "cli/output.h"
#include "cli/profile_option.h"
#include "cli/session.h"
#include "report/heap/report.h"
#include "support/error.h"

namespace jescape::cli {
namespace {

class HeapCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.inputs();
    profile_.declare(options, "A JFR recording, or async-profiler's collapsed stacks");
    options.value("--workload", "FILE", workload_, "A TOML workload, in place of a program");
    options.sources();
    options.jvm();
    options.values("--without", "GLOB", without_,
                   "Leave out all that is made under Class#method or File.java:LINE, or a type");
    options.flag("--long-lived", is_long_lived_, "What --without leaves out is what survives collections");
    options.number("--top", view_.top, "How many lines to list; 0 lists all");
    options.flag("--log", view_.log, "List each simulated collection");
    options.flag("--timeline", view_.timeline, "Draw eden, survivors and old over time");
    options.value("--scenario", "NAME", view_.scenario, "For --log and --timeline: none, hotspot or ideal");
    options.formats({"text", "json"});
    options.out();
  }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    if (llvm::Error error = complete_options()) return error;
    Session* session = nullptr;
    if (heap_.workload.empty()) {
      llvm::Expected<Session&> opened = open_session(settings);
      if (!opened) return opened.takeError();
      session = &*opened;
    }
    auto answer =
        session ? driver::estimate_heap(*session, heap_) : driver::estimate_workload(settings, heap_);
    if (!answer) return answer.takeError();
    if (!report::find_scenario(*answer, view_.scenario)) {
      return make_error("--scenario none needs a profile that was made with -XX:-DoEscapeAnalysis");
    }
    const driver::LineCosts lines = session ? driver::measured_costs(*session, *answer) : driver::LineCosts();
    llvm::Error error = write_output(settings, [&](report::Terminal& out) {
      if (settings.format == "json") return report::write_heap_json(out.stream(), *answer, lines);
      report::write_heap_text(out, *answer, lines, session ? &session->sources() : nullptr, view_);
    });
    if (error) return error;
    if (session) print_warnings(session->warnings());
    print_warnings(*answer);
    if ((view_.log || view_.timeline) && !(answer->has_collections && answer->has_lifetimes)) {
      print_warning(
          "a log or timeline needs a modelled collector, and a workload or a recording with collections");
    }
    return ExitStatus::Done;
  }

 private:
  llvm::Error complete_options() {
    if (!llvm::is_contained(report::scenario_names, view_.scenario)) {
      return make_error("--scenario must be none, hotspot or ideal, not `" + view_.scenario + "`");
    }
    if (llvm::Error error = profile_.heap_options().moveInto(heap_)) return error;
    heap_.workload = workload_;
    heap_.without = without_;
    heap_.leaves_out_long_lived = is_long_lived_;
    if (is_long_lived_ && without_.empty())
      return make_error("--long-lived needs --without, to name the objects");
    if (llvm::StringRef(heap_.profile).ends_with_insensitive(".toml") && heap_.workload.empty()) {
      std::swap(heap_.profile, heap_.workload);
    }
    return llvm::Error::success();
  }

  ProfileOption profile_;
  std::string workload_;
  std::vector<std::string> without_;
  bool is_long_lived_ = false;
  alloc_model::HeapOptions heap_;
  report::HeapView view_;
};

const Registration<HeapCommand> registration({
    .name = "heap",
    .summary = "List the lines that allocate most, the collections that they cost, and what a fix would save",
    .examples =
        "  jescape heap app.jar --profile app.jfr\n"
        "  jescape heap app.jar --profile app.jfr --jvm \"-XX:+UseSerialGC -Xms600m -Xmx600m\" --log\n"
        "  jescape heap app.jar --profile app.jfr --without 'com.acme.Codec#*'\n"
        "  jescape heap --workload workloads/web-service.toml --timeline",
});

}  // namespace
}  // namespace jescape::cli
