// `jescape heap`: what allocations cost in collections, and what removing them would gain.
#include "driver/heap.h"

#include "cli/command.h"
#include "cli/output.h"
#include "cli/session.h"
#include "report/heap/report.h"
#include "support/error.h"

namespace jescape::cli {
namespace {

class HeapCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.inputs();
    options.value("--profile", "FILE", heap_.profile,
                  "A JFR recording, or async-profiler's collapsed stacks");
    options.value("--workload", "FILE", heap_.workload, "A TOML workload, in place of a program");
    options.jvm();
    options.values("--without", "GLOB", heap_.without,
                   "Leave out these sites: Class#method, File.java:LINE or a type");
    options.value("--sample-bytes", "SIZE", sample_bytes_,
                  "What a count of 1 stands for in collapsed stacks; 1 if they are bytes");
    options.number("--top", view_.top, "How many sites to list; 0 lists all");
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
    llvm::Error error = write_output(settings, [&](report::Terminal& out) {
      if (settings.format == "json") return report::write_heap_json(out.stream(), *answer);
      report::write_heap_text(out, *answer, view_);
    });
    if (error) return error;
    if (session) print_warnings(session->warnings());
    for (const std::string& warning : answer->warnings) print_warning(printable(warning));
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
    if (llvm::StringRef(heap_.profile).ends_with_insensitive(".toml") && heap_.workload.empty()) {
      std::swap(heap_.profile, heap_.workload);
    }
    if (sample_bytes_.empty()) return llvm::Error::success();
    heap_.sample_bytes = alloc_model::parse_jvm_size(sample_bytes_).value_or(0);
    if (heap_.sample_bytes == 0)
      return make_error("--sample-bytes needs a size such as 512k, not `" + sample_bytes_ + "`");
    return llvm::Error::success();
  }

  alloc_model::HeapOptions heap_;
  std::string sample_bytes_;
  report::HeapView view_;
};

const Registration<HeapCommand> registration({
    .name = "heap",
    .summary = "Estimate the collections that allocations cost, and what removing them would save",
    .examples =
        "  jescape heap app.jar --profile app.jfr\n"
        "  jescape heap app.jar --profile app.jfr --jvm \"-XX:+UseSerialGC -Xms600m -Xmx600m\" --log\n"
        "  jescape heap app.jar --profile app.jfr --without 'com.acme.Codec#*'\n"
        "  jescape heap --workload workloads/web-service.toml --timeline",
});

}  // namespace
}  // namespace jescape::cli
