// Which words of a pasted text reach the JVM as its options, and in what order: the work of the shell, of the
// `java` launcher, and of HotSpot's two kinds of option file.
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

#include <deque>

#include "alloc-model/jvm_flag_names.h"
#include "alloc-model/jvm_flags.h"
#include "alloc-model/jvm_words.h"
#include "support/error.h"
#include "support/input_files.h"
#include "support/system/paths.h"

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;

/// A variable that doubles itself on each line would otherwise fill the memory.
constexpr std::size_t most_words = 100'000;
constexpr StringRef byte_order_mark = "\xEF\xBB\xBF";

/// The launcher's options whose value is the next word.
// clang-format off
constexpr StringRef options_with_value[] = {
    "-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path", "--add-modules",
    "--enable-native-access", "--limit-modules", "--add-exports", "--add-opens", "--add-reads", "--patch-module",
    "-d", "--describe-module", "--source"};
// clang-format on

bool is_launcher(StringRef word) {
  word = word.substr(word.find_last_of("/\\=") + 1);
  word.consume_back_insensitive(".exe");
  return word.equals_insensitive("java") || word.equals_insensitive("javaw");
}

/// No command that stands before `java`, as `sudo -u app` or `docker run -m 2g` do, has such a word.
bool is_surely_for_java(StringRef word) {
  return word.starts_with("-X") || word.starts_with("-D") || word.starts_with("@") || word == "-jar" ||
         word == "-cp" || word == "-classpath";
}

bool is_name_letter(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

/// A class, or a source file to run.
bool names_program(StringRef word) {
  auto fits = [](char c) { return is_name_letter(c) || !llvm::isASCII(c) || StringRef("./$").contains(c); };
  const bool is_class = !word.empty() && llvm::isAlpha(word[0]) && llvm::all_of(word, fits);
  return word.ends_with(".java") || (is_class && !is_garbled_option(word));
}

/// The name in `$NAME`, `${NAME}`, `${NAME[@]}` or `%NAME%`; empty for any other word.
StringRef variable_in(StringRef word) {
  const bool is_braced = word.consume_front("${");
  if (is_braced) return word.ends_with("}") ? word.take_while(is_name_letter) : "";
  const bool is_marked = word.consume_front("$") || (word.consume_front("%") && word.consume_back("%"));
  return is_marked && llvm::all_of(word, is_name_letter) ? word : "";
}

/// Takes `NAME=` off a word and returns the name: the last one of `Environment=JAVA_OPTS=...`.
StringRef take_assigned_name(StringRef& word) {
  StringRef assigned;
  while (true) {
    const StringRef name = word.take_while([](char c) { return is_name_letter(c) || c == '.'; });
    StringRef value = word.drop_front(name.size());
    if (name.empty() || !value.consume_front("=")) return assigned;
    std::tie(assigned, word) = std::pair(name, value);
  }
}

/// Quotes were put around several options, and not around one whose value is free text.
bool holds_several_options(StringRef word) {
  if (StringRef value = word; !word.contains(" -") || !take_assigned_name(value).empty()) return false;
  StringRef first = word.split(' ').first;
  if (first.starts_with("-D") || first.starts_with("-agent") || first.starts_with("-javaagent")) return false;
  return !first.consume_front("-XX:") || !first.contains('=') || kind_of_flag(first.split('=').first);
}

bool sets_flag(StringRef word) { return JvmFlags::of_running_jvm(word).command_line() != "java"; }

struct Word {
  std::string text;
  /// The file that it was read from; empty in the pasted text.
  std::string file = {};
};

class Launcher {
 public:
  explicit Launcher(StringRef folder) : folder_(folder) {}

  llvm::Expected<JvmFlags> read(StringRef text);

 private:
  using Queue = std::deque<Word>;
  struct Variable {
    std::string name;
    Words words;
  };

  llvm::Expected<Queue> run_shell(StringRef text);
  Words expand(const Words& words);
  llvm::Error take_options(Queue words, bool may_name_program);
  llvm::Error take_option(Word word);
  llvm::Error take_variables(llvm::function_ref<bool(StringRef name)> is_wanted);
  void leave_to_program(StringRef program, const Queue& arguments);
  llvm::Expected<Queue> read_words(StringRef option, StringRef name, Words (*split)(StringRef)) const;
  llvm::Expected<JvmFlags> settle();

  StringRef folder_;
  /// In the order of their last assignment.
  std::vector<Variable> variables_;
  std::size_t expanded_words_ = 0;
  bool reads_argument_files_ = true;
  std::vector<Word> options_;
  std::string flags_file_;
  JvmFlags flags_;
};

llvm::Expected<JvmFlags> Launcher::read(StringRef text) {
  text.consume_front(byte_order_mark);
  llvm::Expected<Queue> command = run_shell(text);
  if (!command) return command.takeError();
  // The JVM reads the first of these before its command line and the last after it. Any other variable is
  // there for a start script to put on the command line.
  auto is_first = [](StringRef name) { return name == "JAVA_TOOL_OPTIONS"; };
  auto is_last = [](StringRef name) { return name == "_JAVA_OPTIONS"; };
  if (llvm::Error error = take_variables(is_first)) return error;
  if (llvm::Error error = take_variables([&](StringRef name) { return !is_first(name) && !is_last(name); }))
    return error;
  if (llvm::Error error = take_options(std::move(*command), /*may_name_program=*/true)) return error;
  if (llvm::Error error = take_variables(is_last)) return error;
  return settle();
}

/// Notes the assignments, and returns the words after `java`, or from the first option on.
llvm::Expected<Launcher::Queue> Launcher::run_shell(StringRef text) {
  Words words;
  for (const std::string& word : split_pasted(text))
    llvm::append_range(words, holds_several_options(word) ? split_pasted(word) : Words{word});
  auto start =
      llvm::find_if(words, [](StringRef word) { return is_surely_for_java(word) || is_launcher(word); });
  if (start == words.end() || !is_launcher(*start)) {
    start = llvm::find_if(words, [](StringRef word) {
      return word.starts_with("-") || word.starts_with("@") || !variable_in(word).empty();
    });
  }
  for (StringRef word : llvm::make_range(words.begin(), start)) {
    if (const StringRef name = take_assigned_name(word); !name.empty()) {
      Variable variable = {name.str(), expand(split_pasted(word))};
      // A script adds to a variable that may well be empty.
      std::erase_if(variable.words, [&](StringRef part) { return variable_in(part) == name; });
      std::erase_if(variables_, [&](const Variable& earlier) { return earlier.name == name; });
      variables_.push_back(std::move(variable));
    } else if (is_garbled_option(word)) {
      options_.push_back({word.str()});
    }
  }
  if (start == words.end() && !words.empty() && variables_.empty() && options_.empty())
    return make_error("`" + text + "` holds no JVM flag such as -Xmx512m or -XX:+UseSerialGC");
  if (start != words.end() && !is_surely_for_java(*start) && is_launcher(*start)) ++start;
  Queue command;
  for (std::string& word : expand({start, words.end()})) command.push_back({std::move(word)});
  if (expanded_words_ > most_words) return make_error("its variables expand to too many words");
  return command;
}

/// A variable that is not set stays as it is.
Words Launcher::expand(const Words& words) {
  Words expanded;
  for (const std::string& word : words) {
    const auto known = std::ranges::find(variables_, variable_in(word), &Variable::name);
    if (known == variables_.end()) {
      expanded.push_back(word);
    } else if (expanded_words_ <= most_words) {
      expanded_words_ += known->words.size();
      llvm::append_range(expanded, known->words);
    }
  }
  return expanded;
}

llvm::Error Launcher::take_variables(llvm::function_ref<bool(StringRef name)> is_wanted) {
  for (const Variable& variable : variables_) {
    if (!is_wanted(variable.name)) continue;
    Queue words;
    for (const std::string& word : variable.words) {
      if (variable_in(word).empty()) words.push_back({word});
    }
    if (llvm::Error error = take_options(std::move(words), /*may_name_program=*/false)) return error;
  }
  return llvm::Error::success();
}

llvm::Error Launcher::take_options(Queue words, bool may_name_program) {
  // Options may stand between `-jar` and the jar.
  bool expects_program = false, expects_value = false;
  while (!words.empty()) {
    const Word word = std::move(words.front());
    words.pop_front();
    StringRef text = word.text;
    if (text.starts_with("@") && !text.starts_with("@@") && word.file.empty() && reads_argument_files_) {
      llvm::Expected<Queue> read = read_words(text, text.drop_front(), split_argument_file);
      if (!read) return read.takeError();
      words.insert(words.begin(), read->begin(), read->end());
      continue;
    }
    const bool is_option = text.starts_with("-");
    if (std::exchange(expects_value, llvm::is_contained(options_with_value, text)) && !is_option) continue;
    if (may_name_program &&
        (is_option ? text.starts_with("--module=") : expects_program || names_program(text))) {
      leave_to_program(text, words);
      break;
    }
    expects_program |= text == "-jar" || text == "-m" || text == "--module";
    reads_argument_files_ &= text != "--disable-@files";
    if (!variable_in(text).empty()) {
      flags_.warnings.push_back("`" + word.text +
                                "` is not set here, so its flags do not count; paste its value");
    } else if (text.starts_with("@") && !word.file.empty()) {
      return make_error(word.file + ": `" + text + "`: an argument file cannot name another");
    } else if (!is_option && !take_assigned_name(text).empty()) {
      // An assignment after the first option, as in a script that sets several variables without quotes.
      for (std::string& option : split_pasted(text)) options_.push_back({std::move(option), word.file});
    } else if (llvm::Error error = take_option(word)) {
      return error;
    }
  }
  return llvm::Error::success();
}

llvm::Error Launcher::take_option(Word word) {
  StringRef name = word.text;
  if (name.consume_front("-XX:Flags=")) {
    flags_file_ = name;
  } else if (!name.consume_front("-XX:VMOptionsFile=")) {
    options_.push_back(std::move(word));
  } else {
    llvm::Expected<Queue> read = read_words(word.text, name, split_pasted);
    if (!read) return read.takeError();
    for (Word& inner : *read) {
      if (inner.text.starts_with("-XX:VMOptionsFile="))
        return make_error(inner.file + ": `" + inner.text + "`: a file of VM options cannot name another");
      if (llvm::Error error = take_option(std::move(inner))) return error;
    }
  }
  return llvm::Error::success();
}

void Launcher::leave_to_program(StringRef program, const Queue& arguments) {
  const auto flag = llvm::find_if(arguments, [](const Word& word) { return sets_flag(word.text); });
  if (flag == arguments.end()) return;
  flags_.warnings.push_back("`" + flag->text + "` follows `" + program.str() +
                            "`, so it is an argument of the program and does not count");
}

llvm::Expected<Launcher::Queue> Launcher::read_words(StringRef option, StringRef name,
                                                     Words (*split)(StringRef)) const {
  const std::string path = path_from(folder_, name);
  const auto file = read_file(path);
  if (!file) return make_error("`" + option + "`: cannot read " + path + ": " + file.getError().message());
  StringRef text = (*file)->getBuffer();
  if (text.contains('\0')) return make_error(path + ": it is not text in UTF-8");
  text.consume_front(byte_order_mark);
  Queue words;
  for (std::string& word : split(text)) words.push_back({std::move(word), path});
  return words;
}

llvm::Expected<JvmFlags> Launcher::settle() {
  if (!flags_file_.empty()) {
    // Its flags have no prefix, and give way to all others.
    llvm::Expected<Queue> read = read_words("-XX:Flags=" + flags_file_, flags_file_, split_pasted);
    if (!read) return read.takeError();
    for (Word& word : *read) word.text.insert(0, "-XX:");
    options_.insert(options_.begin(), read->begin(), read->end());
  }
  const bool ignores_unknown = llvm::any_of(
      options_, [](const Word& option) { return option.text == "-XX:+IgnoreUnrecognizedVMOptions"; });
  for (const auto& [option, file] : options_) {
    if (llvm::Error error = flags_.add(option, ignores_unknown))
      return file.empty() ? std::move(error) : in_context(file, std::move(error));
  }
  return std::move(flags_);
}

}  // namespace

llvm::Expected<JvmFlags> JvmFlags::parse(StringRef command_line, StringRef folder) {
  return Launcher(folder).read(command_line);
}

}  // namespace jescape::alloc_model
