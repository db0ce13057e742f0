#include "cli/profile_option.h"

#include "cli/output.h"
#include "support/error.h"

namespace jescape::cli {

void ProfileOption::declare(Options& options, llvm::StringRef help) {
  options.value("--profile", "FILE", path_, help);
  options.value("--sample-bytes", "SIZE", sample_bytes_,
                "What a count of 1 stands for in collapsed stacks; 1 if they are bytes");
}

llvm::Expected<alloc_model::HeapOptions> ProfileOption::heap_options() const {
  alloc_model::HeapOptions options;
  options.profile = path_;
  if (sample_bytes_.empty()) return options;
  options.sample_bytes = alloc_model::parse_jvm_size(sample_bytes_).value_or(0);
  if (options.sample_bytes == 0)
    return make_error("--sample-bytes needs a size such as 512k, not `" + sample_bytes_ + "`");
  return options;
}

llvm::Expected<driver::Costs> ProfileOption::costs(driver::Session& session,
                                                   llvm::ArrayRef<const classfile::Method*> methods) const {
  auto options = heap_options();
  if (!options) return options.takeError();
  auto costs = driver::collect_costs(session, *options, methods);
  if (costs && costs->heap) {
    print_warnings(*costs->heap);
    note_world(*costs->heap, session);
  }
  return costs;
}

void print_warnings(const alloc_model::HeapAnswer& answer) {
  for (const std::string& warning : answer.warnings) print_warning(printable(warning));
}

void note_world(const alloc_model::HeapAnswer& answer, driver::Session& session) {
  if (answer.is_closed_world && !session.settings().closed_world)
    print_note(
        "the profile's objects are judged in the closed world, as all its classes were found; --open-world "
        "keeps it open");
}

}  // namespace jescape::cli
