#include "alloc-model/jvm_flags.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include <cmath>
#include <limits>

#include "support/error.h"

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;

struct SizeOption {
  StringRef prefix;
  StringRef flag;
};
constexpr SizeOption size_options[] = {
    {"-Xmx", "MaxHeapSize"}, {"-Xms", "InitialHeapSize"}, {"-Xmn", "NewSize"}, {"-Xmn", "MaxNewSize"}};

/// The options inside `JAVA_OPTS="..."`, or inside quotes that were put around all of them.
StringRef quoted_options(StringRef word) {
  if (word.starts_with("-X")) return word.contains(" -") ? word : "";
  StringRef value = word.split('=').second;
  return !word.starts_with("-") && value.starts_with("-") ? value : "";
}

}  // namespace

std::optional<std::uint64_t> parse_jvm_size(StringRef text) {
  unsigned radix = text.consume_front_insensitive("0x") ? 16 : 10;
  std::uint64_t value = 0;
  if (text.consumeInteger(radix, value) || text.size() > 1) return std::nullopt;
  if (text.empty()) return value;
  std::size_t unit = StringRef("kmgt").find(llvm::toLower(text[0]));
  if (unit == StringRef::npos) return std::nullopt;
  std::size_t shift = 10 * (unit + 1);
  if (value > std::numeric_limits<std::uint64_t>::max() >> shift) return std::nullopt;
  return value << shift;
}

llvm::Expected<JvmFlags> JvmFlags::parse(StringRef command_line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(command_line, saver, words);
  JvmFlags flags;
  for (StringRef word : words) {
    llvm::SmallVector<StringRef> options;
    llvm::SplitString(quoted_options(word), options);
    // A continued line leaves its newline on the word.
    if (options.empty()) options.push_back(word.trim());
    for (StringRef option : options) {
      if (llvm::Error error = flags.add(option)) return error;
    }
  }
  return flags;
}

llvm::Error JvmFlags::add(StringRef word) {
  for (const SizeOption& option : size_options) {
    if (!word.starts_with(option.prefix)) continue;
    StringRef size = word.drop_front(option.prefix.size());
    if (!parse_jvm_size(size)) {
      return make_error("`" + word + "` has no valid size: write a whole number and k, m or g, as in " +
                        option.prefix + "512m");
    }
    set(option.flag, size);
  }
  if (word == "-Xint") set("UseCompiler", "false");
  StringRef flag = word;
  if (!flag.consume_front("-XX:")) return llvm::Error::success();
  if (flag.starts_with("+") || flag.starts_with("-")) {
    set(flag.drop_front(), flag.front() == '+' ? "true" : "false");
  } else if (flag.contains('=')) {
    auto [name, value] = flag.split('=');
    set(name, value);
  } else if (!flag.starts_with("StartFlightRecording") && !flag.starts_with("FlightRecorderOptions")) {
    return make_error("`" + word + "` is no JVM flag: write -XX:+NAME, -XX:-NAME or -XX:NAME=VALUE");
  }
  return llvm::Error::success();
}

bool JvmFlags::enabled(StringRef name, bool otherwise) const {
  auto found = values_.find(name);
  return found == values_.end() ? otherwise : found->second == "true";
}

llvm::Expected<std::uint64_t> JvmFlags::number(StringRef name, std::uint64_t otherwise) const {
  auto found = values_.find(name);
  if (found == values_.end()) return otherwise;
  if (std::optional<std::uint64_t> value = parse_jvm_size(found->second)) return *value;
  return make_error("-XX:" + name + " needs a whole number, not `" + found->second + "`");
}

llvm::Expected<double> JvmFlags::decimal(StringRef name, double otherwise) const {
  auto found = values_.find(name);
  if (found == values_.end()) return otherwise;
  double value = 0;
  if (llvm::to_float(found->second, value) && std::isfinite(value)) return value;
  return make_error("-XX:" + name + " needs a number, not `" + found->second + "`");
}

}  // namespace jescape::alloc_model
