#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include "classfile/names.h"
#include "driver/ranking.h"
#include "report/forecast/wording.h"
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

class IndexWriter {
 public:
  IndexWriter(OStream& json, llvm::ArrayRef<FileFindings> files) : json_(json), files_(files) {
    for (const auto& [number, file] : llvm::enumerate(files)) {
      for (const Finding& finding : file.sites) {
        const classfile::Place place = finding.site->place;
        if (method_numbers_.try_emplace(place.method, methods_.size()).second)
          methods_.push_back({place.method, number});
        site_numbers_[{place.method, place.bci}] = sites_.size();
        sites_.push_back(finding);
      }
    }
  }

  const SiteNumbers& site_numbers() const { return site_numbers_; }

  void write_files() {
    std::size_t first_site = 0;
    write_column(json_, "files", files_, [&](const FileFindings& file) {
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
      write_column(json_, "class", methods_, [&](const MethodRow& row) {
        return classes.number_of(classfile::java_name(*row.method->owner));
      });
      write_column(json_, "name", methods_,
                   [](const MethodRow& row) { return classfile::to_utf8(row.method->name); });
      write_column(json_, "descriptor", methods_,
                   [](const MethodRow& row) { return classfile::to_utf8(row.method->descriptor); });
    });
    write_column(json_, "classes", classes.texts());
  }

  void write_sites(const alloc_model::HeapAnswer& heap) {
    TextTable labels;
    const auto column = [&](llvm::StringRef key, auto project) {
      write_column(json_, key, sites_,
                   [&](const Finding& each) { return static_cast<std::int64_t>(project(*each.site, each)); });
    };
    using Site = const analysis::Site&;
    const std::vector<std::int64_t> bytes = profiled_bytes(heap);
    json_.attributeObject("sites", [&] {
      column("method", [&](Site site, const Finding&) { return method_numbers_[site.place.method]; });
      column("bci", [](Site site, const Finding&) { return site.place.bci; });
      column("line", [](Site site, const Finding&) { return source::source_line(site.place).value_or(0); });
      column("label", [&](Site site, const Finding&) { return labels.number_of(site_label(site)); });
      column("kind", [](Site site, const Finding&) { return site.kind; });
      column("verdict", [](Site site, const Finding&) { return site.verdict; });
      column("reason", [](Site site, const Finding&) { return site.reason; });
      column("loopDepth", [](Site site, const Finding&) { return site.loop_depth; });
      column("fate", [](Site, const Finding& finding) { return finding.fate->fate; });
      column("size", [](Site, const Finding& finding) { return finding.bytes.value_or(0); });
      write_column(json_, "bytes", bytes);
      write_column(json_, "rank", driver::ranks_of(sites_, bytes));
    });
    write_column(json_, "labels", labels.texts());
  }

 private:
  struct MethodRow {
    const classfile::Method* method;
    std::size_t file;
  };

  std::vector<std::int64_t> profiled_bytes(const alloc_model::HeapAnswer& heap) const {
    std::vector<std::int64_t> bytes(sites_.size());
    if (heap.source == alloc_model::LoadSource::StaticWeights) return bytes;
    for (const alloc_model::SiteBytes& row : heap.sites) {
      const auto site = site_numbers_.find({row.site.place.method, row.site.place.bci});
      if (site != site_numbers_.end() && is_on_heap(row))
        bytes[site->second] += static_cast<std::int64_t>(row.bytes);
    }
    return bytes;
  }

  OStream& json_;
  llvm::ArrayRef<FileFindings> files_;
  std::vector<Finding> sites_;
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

void write_index_block(OStream& json, const Findings& findings, llvm::ArrayRef<FileFindings> files,
                       const alloc_model::HeapAnswer& heap) {
  json.object([&] {
    json.attribute("title", findings.title);
    json.attribute("assumptions", assumptions_text(findings));
    json.attributeArray("warnings", [&] {
      if (!findings.missing.empty())
        json.value(source::missing_text(findings.missing) + ". Supplying them with --classpath proves more.");
    });
    json.attributeObject("locks", [&] {
      json.attribute("total", findings.locks.size());
      json.attribute("elidable", llvm::count_if(findings.locks,
                                                [](const LockFinding& each) { return each.lock->elidable; }));
    });
    write_vocabulary(json);
    IndexWriter writer(json, files);
    writer.write_files();
    writer.write_methods();
    writer.write_sites(heap);
    json.attributeObject("heap", [&] { write_heap_block(json, heap, writer.site_numbers()); });
  });
}

}  // namespace jescape::report
