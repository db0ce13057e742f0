// One stack a line, outermost frame first, then the class of the objects and a count:
//   com/acme/Main.main;java/util/Arrays.copyOf;byte[]_[i] 524288
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <algorithm>

#include "alloc-model/profile/collapsed_counts.h"
#include "alloc-model/profile/stack_table.h"
#include "support/error.h"

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;

/// What jfrconv writes for a line or an offset of -1.
constexpr std::uint32_t unknown_position = 65535;

std::string with_slashes(StringRef name) {
  std::string result = name.str();
  std::ranges::replace(result, '.', '/');
  return result;
}

/// Removes a mark such as `_[j]`, which tells the kind of frame, and returns its letter.
char take_mark(StringRef& frame) {
  if (frame.size() < 4 || !frame.ends_with("]") || !frame.drop_back(2).ends_with("_[")) return 0;
  char letter = frame[frame.size() - 2];
  frame = frame.drop_back(4);
  return letter;
}

/// Removes a suffix such as `:12`, and gives `otherwise` if there is none.
std::uint32_t take_position(StringRef& frame, char separator, std::uint32_t otherwise) {
  auto [method, digits] = frame.rsplit(separator);
  std::uint32_t position = 0;
  if (!llvm::to_integer(digits, position, 10)) return otherwise;
  frame = method;
  return position == unknown_position ? otherwise : position;
}

/// Thread names and markers stand in brackets. A native frame has no class, and may have a library.
bool is_java_frame(StringRef frame) {
  return !frame.starts_with("[") && !frame.starts_with("/") && frame.contains('.') && !frame.contains("::") &&
         !frame.contains('`') && !frame.ends_with(".so") && !frame.contains(".so.");
}

/// `java.lang.String[]` as `[Ljava/lang/String;`.
std::string class_file_name(StringRef type) {
  std::string brackets;
  while (type.consume_back("[]")) brackets += '[';
  if (brackets.empty()) return with_slashes(type);
  return brackets + llvm::StringSwitch<std::string>(type)
                        .Case("boolean", "Z")
                        .Case("long", "J")
                        .Cases("byte", "char", "short", "int", "float", "double", type.take_front().upper())
                        .Default("L" + with_slashes(type) + ";");
}

class Parser {
 public:
  /// False if the line is no stack with a count.
  bool add_line(StringRef line);
  llvm::Expected<Profile> finish(std::uint64_t bytes_per_count);

 private:
  ProfiledFrame frame_of(StringRef text);
  llvm::Expected<std::uint64_t> find_bytes_per_count() const;

  Profile profile_;
  StackTable table_{profile_};
  llvm::StringMap<ProfiledFrame> frames_;
  std::vector<AllocationSample> samples_;
  std::size_t typed_lines_ = 0;
  /// Only profiles that count TLABs, or JFR's throttled samples, tell such objects apart.
  bool has_objects_outside_tlabs_ = false;
};

ProfiledFrame Parser::frame_of(StringRef text) {
  auto [entry, is_new] = frames_.try_emplace(text);
  ProfiledFrame& frame = entry->second;
  if (!is_new) return frame;
  take_mark(text);
  frame.line = take_position(text, ':', 0);
  frame.bci = take_position(text, '@', ProfiledFrame::no_bci);
  auto [owner, name] = text.split('(').first.rsplit('.');
  // A signature has `|` for each semicolon.
  std::string descriptor = text.substr(text.find('(')).str();
  std::ranges::replace(descriptor, '|', ';');
  frame.method = table_.add(ProfiledMethod{with_slashes(owner), name.str(), std::move(descriptor)});
  return frame;
}

bool Parser::add_line(StringRef line) {
  std::size_t gap = line.find_last_of(" \t");
  AllocationSample sample;
  if (gap == StringRef::npos || !llvm::to_integer(line.substr(gap + 1), sample.bytes, 10)) return false;
  llvm::SmallVector<StringRef, 64> parts;
  line.take_front(gap).rtrim().split(parts, ';');
  StringRef type = parts.pop_back_val();
  // Inside a TLAB the mark is `i`, and outside `k`. Inlined and kernel frames share these letters.
  char mark = take_mark(type);
  // A differential profile has two counts.
  if (std::uint64_t count = 0; llvm::to_integer(type.rsplit(' ').second, count, 10)) return false;
  has_objects_outside_tlabs_ |= mark == 'k';
  StringRef last_name = type.substr(type.find_last_of("./") + 1);
  bool names_a_class = type.ends_with("[]") || type.contains("$$Lambda") ||
                       (!last_name.empty() && llvm::isUpper(last_name[0]));
  typed_lines_ += (mark == 0 || mark == 'i' || mark == 'k') && names_a_class && !type.contains("::");

  SampledStack stack;
  stack.type = class_file_name(type);
  for (StringRef part : llvm::reverse(parts)) {
    if (is_java_frame(part)) stack.frames.push_back(frame_of(part));
  }
  sample.stack = table_.add(std::move(stack));
  samples_.push_back(sample);
  return true;
}

llvm::Expected<std::uint64_t> Parser::find_bytes_per_count() const {
  std::vector<std::uint64_t> counts;
  counts.reserve(samples_.size());
  for (const AllocationSample& sample : samples_) counts.push_back(sample.bytes);
  const CountUnit unit = unit_of_counts(counts);
  if (unit == CountUnit::Bytes) return 1;
  if (unit == CountUnit::Samples && !has_objects_outside_tlabs_) return default_sampling_interval + 1;
  if (unit == CountUnit::Samples) {
    return make_error(
        "its counts are samples of no fixed size; make it again with --total, or give their mean with "
        "--sample-bytes");
  }
  return make_error(
      "its counts may be samples or bytes; pass --sample-bytes 1 if it was made with --total, and else the "
      "sampling interval, which is 512k by default");
}

llvm::Expected<Profile> Parser::finish(std::uint64_t bytes_per_count) {
  if (samples_.empty()) return make_error("it holds no stacks");
  if (typed_lines_ * 2 <= samples_.size()) {
    return make_error(
        "its stacks do not end in classes, so it is no allocation profile; make one with "
        "`asprof -e alloc --total -o collapsed`");
  }
  if (bytes_per_count == 0) {
    if (llvm::Error error = find_bytes_per_count().moveInto(bytes_per_count)) return error;
  }
  profile_.bytes_per_count = bytes_per_count;
  for (AllocationSample& sample : samples_) {
    sample.bytes = llvm::SaturatingMultiply(sample.bytes, profile_.bytes_per_count);
  }
  profile_.threads.push_back(std::move(samples_));
  return std::move(profile_);
}

}  // namespace

llvm::Expected<Profile> parse_collapsed(StringRef text, std::uint64_t bytes_per_count) {
  text.consume_front("\xEF\xBB\xBF");
  Parser parser;
  for (std::size_t number = 1; !text.empty(); ++number) {
    StringRef line = text.take_until([](char c) { return c == '\n' || c == '\r'; });
    text = text.drop_front(line.size());
    if (!text.consume_front("\r\n")) text = text.substr(1);
    line = line.trim();
    if (line.empty() || line.starts_with("#") || parser.add_line(line)) continue;
    return make_error("neither a JFR recording nor collapsed stacks: line " + llvm::Twine(number) +
                      " is not `FRAME;FRAME;CLASS COUNT`");
  }
  return parser.finish(bytes_per_count);
}

}  // namespace jescape::alloc_model
