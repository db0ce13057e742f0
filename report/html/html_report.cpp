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

HtmlReport render_html(const PageContent& content, ir::Functions& functions) {
  using llvm::json::OStream;
  HtmlReport report{std::string(page_before_data), std::vector<driver::SourceProblem>(content.files.size())};
  // These two take longest, so they start first.
  const std::pair<const char*, decltype(&write_index_block)> wholes[] = {{"index", write_index_block},
                                                                         {"stacks", write_stack_block}};
  std::vector<std::string> blocks(std::size(wholes) + content.files.size());
  parallel_for(blocks.size(), [&](std::size_t block) {
    if (block < std::size(wholes)) {
      blocks[block] =
          data_block(wholes[block].first, [&](OStream& json) { wholes[block].second(json, content); });
      return;
    }
    const std::size_t file = block - std::size(wholes);
    const driver::SourceProblem problem = driver::check_source(content.files[file], functions).problem;
    if (!content.files[file].empty() || !content.lines.by_file[file].empty()) report.problems[file] = problem;
    blocks[block] = data_block("file-" + std::to_string(file),
                               [&](OStream& json) { write_file_block(json, content, file, problem); });
  });
  for (const std::string& block : blocks) report.page += block;
  report.page +=
      data_block("notices", [&](OStream& json) { write_notice_block(json, content, report.problems); });
  report.page += page_after_data;
  return report;
}

}  // namespace jescape::report
