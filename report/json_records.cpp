#include "report/json_records.h"

#include <atomic>

#include "support/parallel.h"

namespace jescape::report {

// Threads take chunks in turn, and one writes its chunk out while the others format theirs.
void write_records(llvm::raw_ostream& out, std::size_t count,
                   llvm::function_ref<RecordWriter()> make_writer) {
  constexpr std::size_t chunk_size = 512;
  std::atomic<std::size_t> taken{0};
  std::atomic<std::size_t> written{0};
  const auto work = [&](unsigned) {
    const RecordWriter write = make_writer();
    llvm::SmallString<0> text;
    for (std::size_t first = 0; (first = taken.fetch_add(chunk_size)) < count; text.clear()) {
      for (std::size_t index = first; index < std::min(first + chunk_size, count); ++index) {
        text += index == 0 ? "\n" : ",\n";
        write(index, text);
      }
      for (std::size_t seen = 0; (seen = written.load()) != first;) written.wait(seen);
      out << text;
      written = first + chunk_size;
      written.notify_all();
    }
  };
  out << '[';
  count <= chunk_size ? work(0) : on_all_threads(work);
  out << ']';
}

}  // namespace jescape::report
