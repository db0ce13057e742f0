#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringMap.h>

#include "classfile/names.h"
#include "driver/ranking.h"
#include "report/forecast/wording.h"
#include "report/heap/wording.h"
#include "report/html/blocks.h"
#include "report/wording.h"
#include "source/line.h"

namespace jescape::report {
namespace {

using llvm::json::OStream;

/// Numbers texts in the order in which they first come.
class TextTable {
 public:
  std::uint32_t number_of(llvm::StringRef text) {
    const auto [entry, is_new] = numbers_.try_emplace(text, texts_.size());
    if (is_new) texts_.push_back(entry->getKey());
    return entry->second;
  }

  llvm::ArrayRef<llvm::StringRef> texts() const { return texts_; }

 private:
  llvm::StringMap<std::uint32_t> numbers_;
  std::vector<llvm::StringRef> texts_;
};

template <typename Range, typename Project = std::identity>
void write_column(OStream& json, llvm::StringRef key, const Range& range, Project project = {}) {
  json.attributeArray(key, [&] {
    for (const auto& item : range) json.value(project(item));
  });
}

/// A row of the table of sites: a site, or a line that costs bytes in its calls and has none.
struct Row {
  /// Null for such a line.
  const Finding* finding = nullptr;
  std::uint32_t method = 0;
  /// Among the lines that the profile blames.
  std::optional<std::uint32_t> cost;
};

/// By names, as a profile may have a method that the program has not.
struct MethodRow {
  std::size_t file;
  std::string owner;
  std::string name;
  std::string descriptor;
};

class IndexWriter {
 public:
  IndexWriter(OStream& json, const PageContent& content) : json_(json), content_(content) {
    llvm::DenseMap<const LineCost*, std::uint32_t> cost_numbers;
    for (const LineCost* line : content.lines.ranked) {
      if (!content.costs.is_measured() || line->blamed.bytes() <= 0) continue;
      cost_numbers[line] = costly_.size();
      costly_.push_back(line);
    }
    std::vector<bool> has_site(costly_.size());
    llvm::StringMap<std::size_t> file_numbers;
    for (const auto& [number, file] : llvm::enumerate(content.files)) {
      file_numbers[file.path] = number;
      for (const Finding& finding : file.sites) {
        const classfile::Place place = finding.site->place;
        site_numbers_[{place.method, place.bci}] = rows_.size();
        rows_.push_back({&finding, number_of(*place.method, number), std::nullopt});
        const auto cost = cost_numbers.find(costly_.empty() ? nullptr : content.costs.find(place));
        if (cost == cost_numbers.end()) continue;
        rows_.back().cost = cost->second;
        has_site[cost->second] = true;
      }
    }
    for (const auto& [number, line] : llvm::enumerate(costly_)) {
      if (has_site[number]) continue;
      rows_.push_back({nullptr, static_cast<std::uint32_t>(methods_.size()), number});
      methods_.push_back({file_numbers[line->path], line->line.class_name, line->line.method, ""});
    }
  }

  const SiteNumbers& site_numbers() const { return site_numbers_; }

  void write_files() {
    std::size_t first_site = 0;
    write_column(json_, "files", content_.files, [&](const FileFindings& file) {
      std::string package = classfile::to_utf8(file.classes.front()->package());
      std::ranges::replace(package, '/', '.');
      return llvm::json::Object{{"path", file.path},
                                {"package", package.empty() ? "(unnamed)" : package},
                                {"firstSite", std::exchange(first_site, first_site + file.sites.size())},
                                {"siteCount", file.sites.size()}};
    });
  }

  void write_methods() {
    TextTable classes;
    json_.attributeObject("methods", [&] {
      write_column(json_, "file", methods_, [](const MethodRow& row) { return row.file; });
      write_column(json_, "class", methods_,
                   [&](const MethodRow& row) { return classes.number_of(row.owner); });
      write_column(json_, "name", methods_, std::mem_fn(&MethodRow::name));
      write_column(json_, "descriptor", methods_, std::mem_fn(&MethodRow::descriptor));
    });
    write_column(json_, "classes", classes.texts());
  }

  void write_lines() {
    json_.attributeArray("lines", [&] {
      for (const LineCost* line : costly_) {
        json_.object([&] {
          write_spot_fields(json_, line->line, format_bytes(line->blamed.bytes()));
          json_.attribute("bytes", std::round(line->blamed.bytes()));
          json_.attribute("onHeap", std::round(line->blamed.on_heap()));
        });
      }
    });
  }

  void write_rows() {
    TextTable labels;
    const auto column = [&](llvm::StringRef key, auto project) {
      write_column(json_, key, rows_,
                   [&](const Row& row) { return static_cast<std::int64_t>(project(row)); });
    };
    const auto site_column = [&](llvm::StringRef key, std::int64_t of_line, auto project) {
      column(key, [&](const Row& row) {
        return row.finding ? static_cast<std::int64_t>(project(*row.finding)) : of_line;
      });
    };
    const auto objects = [&](const Row& row) -> const alloc_model::SiteBytes& {
      return costly_[*row.cost]->objects.front();
    };
    json_.attributeObject("sites", [&] {
      column("method", std::mem_fn(&Row::method));
      column("line", [&](const Row& row) {
        return row.finding ? source::source_line(row.finding->site->place).value_or(0)
                           : costly_[*row.cost]->line.line;
      });
      column("label", [&](const Row& row) {
        return labels.number_of(row.finding ? site_label(*row.finding->site) : site_label(objects(row)));
      });
      column("type", [&](const Row& row) {
        return labels.number_of(row.finding ? classfile::java_name(*row.finding->site->type)
                                            : objects(row).type);
      });
      column("cost", [](const Row& row) { return row.cost ? std::int64_t{*row.cost} : -1; });
      site_column("bci", -1, [](const Finding& each) { return each.site->place.bci; });
      site_column("kind", -1, [](const Finding& each) { return each.site->kind; });
      site_column("verdict", -1, [](const Finding& each) { return each.site->verdict; });
      site_column("fate", -1, [](const Finding& each) { return each.fate->fate; });
      site_column("reason", 0, [](const Finding& each) { return each.site->reason; });
      site_column("loopDepth", 0, [](const Finding& each) { return each.site->loop_depth; });
      site_column("size", 0, [](const Finding& each) { return each.bytes.value_or(0); });
    });
    write_column(json_, "labels", labels.texts());
    json_.attribute("siteCount", content_.findings.sites.size());
    write_column(json_, "ranked", ranked_rows());
  }

 private:
  std::uint32_t number_of(const classfile::Method& method, std::size_t file) {
    const auto [entry, is_new] = method_numbers_.try_emplace(&method, methods_.size());
    if (is_new) {
      methods_.push_back({file, classfile::java_name(*method.owner), classfile::to_utf8(method.name),
                          classfile::to_utf8(method.descriptor)});
    }
    return entry->second;
  }

  /// In the order of their lines' costs, and else in that of the sites.
  std::vector<std::uint32_t> ranked_rows() const {
    std::vector<Finding> sites;
    for (const FileFindings& file : content_.files) llvm::append_range(sites, file.sites);
    driver::sort_by_urgency(sites);
    std::vector<std::uint32_t> order;
    order.reserve(rows_.size());
    for (const Finding& each : sites)
      order.push_back(site_numbers_.at({each.site->place.method, each.site->place.bci}));
    llvm::append_range(order, llvm::seq<std::uint32_t>(sites.size(), rows_.size()));
    std::ranges::stable_sort(order, {},
                             [&](std::uint32_t row) { return rows_[row].cost.value_or(UINT32_MAX); });
    return order;
  }

  OStream& json_;
  const PageContent& content_;
  std::vector<const LineCost*> costly_;
  /// The sites come first.
  std::vector<Row> rows_;
  std::vector<MethodRow> methods_;
  llvm::DenseMap<const classfile::Method*, std::uint32_t> method_numbers_;
  SiteNumbers site_numbers_;
};

void write_vocabulary(OStream& json) {
  const auto name = [](auto value) { return name_of(value); };
  write_column(json, "verdicts", all_up_to(analysis::Verdict::GlobalEscape), name);
  write_column(json, "kinds", all_up_to(analysis::SiteKind::Call), name);
  write_column(json, "reasons", all_up_to(analysis::Reason::Budget), [](analysis::Reason reason) {
    return llvm::json::Object{{"code", reason == analysis::Reason::None ? "" : name_of(reason)},
                              {"text", reason_text(reason)}};
  });
  write_column(json, "fates", all_up_to(alloc_model::Fate::Heap), [](alloc_model::Fate fate) {
    return llvm::json::Object{{"code", name_of(fate)}, {"text", fate_text(fate)}};
  });
}

}  // namespace

void write_index_block(OStream& json, const PageContent& content) {
  const Findings& findings = content.findings;
  json.object([&] {
    json.attribute("title", findings.title);
    json.attribute("assumptions", assumptions_text(findings));
    json.attribute("wholeBytes", std::round(content.costs.whole().bytes()));
    json.attributeObject("locks", [&] {
      json.attribute("total", findings.locks.size());
      json.attribute("elidable", llvm::count_if(findings.locks,
                                                [](const LockFinding& each) { return each.lock->elidable; }));
    });
    write_vocabulary(json);
    IndexWriter writer(json, content);
    writer.write_files();
    writer.write_methods();
    writer.write_lines();
    writer.write_rows();
    json.attributeObject("heap", [&] { write_heap_block(json, content.heap, writer.site_numbers()); });
  });
}

}  // namespace jescape::report
