#include "report/html/html_report.h"

#include <llvm/Support/Base64.h>
#include <llvm/Support/ErrorHandling.h>
#include <zlib.h>

#include "report/html/assets.h"
#include "report/html/blocks.h"
#include "support/parallel.h"

namespace jescape::report {
namespace {

std::string deflated(llvm::StringRef text) {
  uLongf size = compressBound(text.size());
  std::string bytes(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(bytes.data()), &size, text.bytes_begin(), text.size(),
                Z_BEST_SPEED) != Z_OK) {
    llvm::report_bad_alloc_error("deflating the report");
  }
  bytes.resize(size);
  return bytes;
}

std::string data_block(const std::string& id, llvm::function_ref<void(llvm::json::OStream&)> write) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream.SetBuffered();  // JSON is quoted a character at a time.
  {
    llvm::json::OStream json(stream);
    write(json);
  }
  stream.flush();
  return R"(<script type="application/octet-stream" id=")" + id + "\">" + llvm::encodeBase64(deflated(text)) +
         "</script>\n";
}

}  // namespace

HtmlReport render_html(const Findings& findings, llvm::ArrayRef<FileFindings> files,
                       const alloc_model::HeapAnswer& heap, ir::Functions& functions) {
  HtmlReport report{std::string(page_before_data), std::vector<driver::SourceProblem>(files.size())};
  std::vector<std::string> blocks(files.size() + 1);
  // The index takes longest, so it starts first.
  parallel_for(blocks.size(), [&](std::size_t block) {
    if (block == 0) {
      blocks[0] = data_block(
          "index", [&](llvm::json::OStream& json) { write_index_block(json, findings, files, heap); });
      return;
    }
    const std::size_t file = block - 1;
    report.problems[file] = driver::check_source(files[file], functions).problem;
    blocks[block] = data_block("file-" + std::to_string(file), [&](llvm::json::OStream& json) {
      write_file_block(json, files[file], report.problems[file]);
    });
  });
  for (const std::string& block : blocks) report.page += block;
  report.page += page_after_data;
  return report;
}

}  // namespace jescape::report
