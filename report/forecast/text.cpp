#include "report/lines/text.h"

#include <fmt/core.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "classfile/descriptor.h"
#include "classfile/names.h"
#include "driver/ranking.h"
#include "report/finding_wording.h"
#include "report/forecast/report.h"
#include "report/forecast/wording.h"

namespace jescape::report {
namespace {

using alloc_model::Allocates;
using alloc_model::Allocation;
using alloc_model::Fate;
using alloc_model::MethodForecast;
using classfile::Place;

/// "`Span` (24 B), 3 times, made in `Span.widen`".
std::string subject_text(const Allocation& allocation, const classfile::Method& context) {
  std::string text = "`" + classfile::simple_name(*allocation.type) + "`";
  if (allocation.kind == analysis::SiteKind::Lambda) text = "the " + text + " lambda";
  if (allocation.bytes) text += " (" + format_bytes(static_cast<double>(*allocation.bytes)) + ")";
  if (allocation.count > 1U)
    text += ", " + count_of(*allocation.count, "time");
  else if (allocation.loop_depth > 0)
    text += " in a loop";
  const classfile::Method& maker = *allocation.stack.innermost().method;
  return &maker == &context ? text : text + ", made in `" + member_label(maker) + "`";
}

void write_reasons(Terminal& out, const Allocation& allocation) {
  if (!allocation.costs_heap()) return;
  out.line("    ", cause_text(allocation.cause));
  if (allocation.doubt && allocation.cause.obstacle != alloc_model::Obstacle::UnknownReceiver)
    out.line("    ", Span("in doubt: ", Style::Faint), doubt_text(allocation.doubt));
  if (const std::string remedy = remedy_text(allocation.cause, allocation.type, allocation.stack.innermost());
      !remedy.empty() && allocation.fate == Fate::CouldBeOnStack)
    out.line("    ", Span("help: ", Style::Accent), remedy);
}

std::string signature_of(const classfile::Method& method) {
  std::string text = classfile::qualified_name(method) + "(";
  for (const llvm::StringRef type : classfile::parameter_types(method.descriptor)) {
    const std::string name = classfile::java_type(type);
    text += (text.back() == '(' ? "" : ", ") + name.substr(name.rfind('.') + 1);
  }
  return text + ")";
}

void write_method(Terminal& out, const MethodForecast& method, source::Sources& sources) {
  const auto location = [&](const alloc_model::CallStack& stack) {
    return Span(sources.location_of(stack.outermost()) + ": ", Style::Accent);
  };
  out.line(Span(signature_of(*method.method), Style::Strong), ": ", answer_span(method));
  for (const alloc_model::Growth& growth : method.growth)
    out.line("  ", Span("grows with ", Style::Faint), growth_text(growth));
  for (const Allocation& allocation : method.allocations) {
    out.line("  ", location(allocation.stack), subject_text(allocation, *method.method), ": ",
             Span(fate_text(allocation.fate), style_of(allocation.fate)));
    write_reasons(out, allocation);
  }
  if (method.has_more_allocations && method.allocates == Allocates::Yes)
    out.line("  ", Span("and perhaps more, in deeper calls", Style::Faint));
  for (const alloc_model::LockForecast& lock : method.locks) {
    const classfile::Method& holder = *lock.stack.innermost().method;
    out.line("  ", location(lock.stack),
             &holder == method.method ? "lock" : "lock in `" + member_label(holder) + "`", ": ",
             lock.elided ? Span("elided", Style::Good) : Span("kept", Style::Caution));
  }
}

void write_assumptions(Terminal& out, const ForecastReport& report) {
  const alloc_model::C2Rules& rules = report.rules;
  out.line();
  out.line(Span(
      fmt::format("A prediction for hot code under C2 of JDK {}, {} world{}.", report.jdk_version,
                  name_of(report.world).str(),
                  rules.measured ? ""
                                 : fmt::format("; the rules are those of JDK {}, not measured on this one",
                                               rules.modelled_jdk)),
      Style::Faint));
}

void write_avoidable(Terminal& out, const ForecastReport& report, source::Sources& sources, std::size_t top) {
  const llvm::ArrayRef<const Allocation*> avoidable = report.avoidable;
  if (avoidable.empty())
    out.line("Nothing that runs again and again is proven not to escape and still costs heap.");
  else
    out.line(
        Span("Proven not to escape and still on the heap, the most used first; --hot ranks by your paths",
             Style::Strong));
  for (const Allocation* allocation : avoidable.take_front(top)) {
    const Place place = driver::own_place(allocation->stack);
    out.line(Span(sources.location_of(place) + ": ", Style::Accent), "in `",
             member_label(*allocation->stack.outermost().method), "`, ",
             subject_text(*allocation, *allocation->stack.outermost().method));
    write_reasons(out, *allocation);
  }
  if (avoidable.size() > top) out.line("There are more; --top shows them.");
}

}  // namespace

void write_forecast_list(Terminal& out, const ForecastReport& report, source::Sources& sources) {
  for (const MethodForecast& method : report.methods) write_method(out, method, sources);
  write_assumptions(out, report);
  out.line(Span("`jescape explain INPUT File.java:LINE` gives the path by which an object escapes.",
                Style::Faint));
}

void write_forecast_summary(Terminal& out, const ForecastReport& report, source::Sources& sources,
                            std::size_t top) {
  out.line(Span(count_of(report.methods.size(), "method") + ", each compiled as a hot root", Style::Strong));
  Table table("rrl");
  for (const auto& [answer, label] :
       {std::pair(Allocates::No, Span("do not allocate", Style::Good)),
        std::pair(Allocates::Yes, Span("allocate", Style::Bad)),
        std::pair(Allocates::Depends, Span("depend on the run", Style::Caution))}) {
    const auto count = std::ranges::count(report.methods, answer, &MethodForecast::allocates);
    table.add({format_count(count), format_share(count, report.methods.size()), label});
  }
  table.print(out);

  out.line();
  report.hot ? write_hot_lines(out, *report.hot, sources, top) : write_avoidable(out, report, sources, top);
  write_assumptions(out, report);
  out.line(Span("--method or --list gives each allocation and lock.", Style::Faint));
}

}  // namespace jescape::report
