#include "alloc-model/jvm_flags.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>
#include <limits>

#include "alloc-model/jvm_flag_names.h"
#include "support/error.h"

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;

struct SizeOption {
  StringRef prefix;
  StringRef flag;
};
constexpr SizeOption size_options[] = {{"-Xmx", "MaxHeapSize"},
                                       {"-Xms", "InitialHeapSize"},
                                       {"-Xms", "MinHeapSize"},
                                       {"-Xmn", "NewSize"},
                                       {"-Xmn", "MaxNewSize"}};

constexpr StringRef compilation_modes[] = {"default", "normal", "quick-only", "high-only",
                                           "high-only-quick-internal"};

bool is_name(StringRef text) {
  return !text.empty() && llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

/// The launcher still takes `-mx512m` and `-ms512m`, and the JDK's tools hand on what follows `-J`.
std::string usual_spelling(StringRef option) {
  if (option.starts_with("-J-")) option = option.drop_front(2);
  const bool is_old_size =
      (option.starts_with("-mx") || option.starts_with("-ms")) && parse_jvm_size(option.drop_front(3));
  return is_old_size ? "-X" + option.drop_front().str() : option.str();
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

JvmFlags JvmFlags::of_running_jvm(StringRef options) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(options, words);
  JvmFlags flags;
  // The list has no quotes, so a word may be a piece of a property's value.
  for (const StringRef word : words) llvm::consumeError(flags.add(word, /*ignores_unknown=*/true));
  return flags;
}

llvm::Error JvmFlags::add(StringRef option, bool ignores_unknown) {
  const std::string spelt = usual_spelling(option);
  const StringRef word = spelt;
  if (word.starts_with("-XX:")) return add_flag(word, ignores_unknown);
  bool is_size = false;
  for (const auto& [prefix, flag] : size_options) {
    if (!word.starts_with(prefix)) continue;
    const StringRef size = word.drop_front(prefix.size());
    if (!parse_jvm_size(size)) {
      return make_error("`" + word + "` has no valid size: write a whole number and k, m or g, as in " +
                        prefix + "512m");
    }
    set(flag, size);
    is_size = true;
  }
  if (word == "-Xint") set("UseCompiler", "false");
  if (word == "-Xmixed" || word == "-Xcomp") set("UseCompiler", "true");
  if (is_size || ignores_unknown || !is_garbled_option(word)) return llvm::Error::success();
  return make_error("`" + word + "` is no JVM option: write it as in -Xmx512m, -XX:+NAME or -XX:NAME=VALUE");
}

llvm::Error JvmFlags::add_flag(StringRef option, bool ignores_unknown) {
  StringRef flag = option.drop_front(StringRef("-XX:").size());
  // HotSpot takes `-XX:#` for a comment, and these two have a syntax of their own.
  if (flag.starts_with("#") || flag.starts_with("StartFlightRecording") ||
      flag.starts_with("FlightRecorderOptions")) {
    return llvm::Error::success();
  }
  const bool is_on = flag.consume_front("+");
  const bool is_switch = is_on || flag.consume_front("-");
  const auto [name, value] = flag.split('=');
  const std::optional<FlagKind> kind = kind_of_flag(name);
  if (kind && (is_switch != (kind == FlagKind::Switch) || is_switch == flag.contains('='))) {
    const std::string form = kind == FlagKind::Switch ? ("-XX:+" + name + " or -XX:-" + name).str()
                                                      : ("-XX:" + name + "=VALUE").str();
    return make_error("`" + option + "` is no JVM flag: write " + form);
  }
  if (!kind) {
    const StringRef meant = flag_meant_by(name);
    const bool is_well_formed = is_switch != flag.contains('=') && is_name(name.rtrim(':'));
    if (ignores_unknown || (is_well_formed && meant.empty())) return llvm::Error::success();
    if (!meant.empty()) return make_error("`" + option + "` is no JVM flag; did you mean `" + meant + "`?");
    return make_error("`" + option + "` is no JVM flag: write -XX:+NAME, -XX:-NAME or -XX:NAME=VALUE");
  }
  set(name, !is_switch ? value : is_on ? "true" : "false");
  if (kind == FlagKind::Count) return number(name, 0).takeError();
  if (kind == FlagKind::Decimal) return decimal(name, 0).takeError();
  if (name == "CompilationMode" && !llvm::is_contained(compilation_modes, value))
    return make_error("`" + option + "` needs one of " + llvm::join(llvm::ArrayRef(compilation_modes), ", "));
  return llvm::Error::success();
}

StringRef JvmFlags::text(StringRef name) const {
  auto found = values_.find(name);
  return found == values_.end() ? StringRef() : found->second;
}

bool JvmFlags::runs_c2(unsigned jdk) const {
  const bool is_tiered = enabled("TieredCompilation", true);
  const bool stops_early = is_tiered && parse_jvm_size(text("TieredStopAtLevel")).value_or(4) < 4;
  // From JDK 9 on, a JVM that is told to be a client and is given no compiler flag has only C1.
  const bool is_client = jdk >= 9 && enabled("NeverActAsServerClassMachine") && !has("TieredCompilation") &&
                         !has("TieredStopAtLevel") && !has("CompilationMode");
  return enabled("UseCompiler", true) && !stops_early && !is_client &&
         text("CompilationMode") != "quick-only";
}

std::string JvmFlags::command_line() const {
  std::string line = "java";
  for (const auto& [name, value] : values_) {
    const bool is_switch = kind_of_flag(name) == FlagKind::Switch;
    line += is_switch ? (enabled(name) ? " -XX:+" : " -XX:-") + name
                      : (" -XX:" + llvm::Twine(name) + "=" + value).str();
  }
  return line;
}

bool JvmFlags::enabled(StringRef name, bool otherwise) const {
  return has(name) ? text(name) == "true" : otherwise;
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
