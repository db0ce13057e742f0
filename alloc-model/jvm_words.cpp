#include "alloc-model/jvm_words.h"

#include <llvm/ADT/StringExtras.h>

#include <optional>
#include <utility>

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;

/// Web pages put it between the words of a command.
constexpr StringRef no_break_space = "\xC2\xA0";

bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
bool is_quote(char letter) { return letter == '"' || letter == '\''; }
bool ends_word(StringRef rest) {
  return rest.empty() || llvm::isSpace(rest.front()) || rest.starts_with(no_break_space);
}

char take_letter(StringRef& text) { return std::exchange(text, text.drop_front()).front(); }

class PastedText {
 public:
  explicit PastedText(StringRef text) : rest_(text) {}

  Words split() {
    Words words;
    for (bool starts_line = true; !rest_.empty();) {
      if (ends_word(rest_)) {
        if (!rest_.consume_front(no_break_space)) starts_line |= is_line_end(take_letter(rest_));
      } else if (is_at_comment(std::exchange(starts_line, false))) {
        rest_ = rest_.drop_until(is_line_end);
      } else if (std::string word = take_word(); !word.empty()) {
        words.push_back(std::move(word));
      }
    }
    return words;
  }

 private:
  bool is_at_comment(bool starts_line) const {
    return rest_.starts_with("#") ||
           (starts_line && (rest_.starts_with_insensitive("rem ") || rest_.starts_with("::")));
  }

  std::string take_word() {
    is_windows_path_ = false;
    char quote = 0;
    while (quote != 0 ? !rest_.empty() : !ends_word(rest_)) {
      const char letter = take_letter(rest_);
      if (quote != 0 ? letter == quote : is_quote(letter) && rest_.contains(letter)) {
        quote = quote != 0 ? '\0' : letter;
      } else if (letter == '\\' && quote != '\'') {
        take_escape(quote != 0);
      } else if (letter != ';' || quote != 0 || !ends_word(rest_)) {
        word_ += letter;
      }
    }
    return std::exchange(word_, {});
  }

  /// What follows a backslash.
  void take_escape(bool is_quoted) {
    is_windows_path_ |= ends_with_drive();
    if (ends_word(rest_)) return take_continuation(is_quoted);
    const bool closes_path = is_windows_path_ && is_quoted && ends_word(rest_.drop_front());
    if (is_quote(rest_.front()) && !closes_path) {
      word_ += take_letter(rest_);
    } else {
      word_ += '\\';
      is_windows_path_ |= !rest_.consume_front("\\");
    }
  }

  /// A shell joins the next word to this one. Nobody means that for an option, or after a folder's name.
  void take_continuation(bool is_quoted) {
    const StringRef next = rest_.ltrim();
    const bool is_before_option = next.starts_with("-") || next.starts_with("@");
    if (is_windows_path_) {
      word_ += '\\';
    } else if (!is_quoted && !is_before_option && !word_.empty()) {
      if (rest_.consume_front(" ")) {
        word_ += ' ';
      } else if (!rest_.consume_front("\r\n")) {
        rest_.consume_front("\n");
      }
    }
  }

  bool ends_with_drive() const {
    StringRef before = word_;
    if (!before.consume_back(":") || before.empty() || !llvm::isUpper(before.back())) return false;
    return before.size() == 1 || !llvm::isAlnum(before.drop_back().back());
  }

  StringRef rest_;
  std::string word_;
  bool is_windows_path_ = false;
};

/// What follows a backslash within the quotes of an argument file.
void take_quoted_escape(StringRef& text, std::string& word) {
  const char letter = take_letter(text);
  if (is_line_end(letter)) {
    text = text.ltrim();
  } else {
    const std::size_t control = StringRef("nrtf").find(letter);
    word += control == StringRef::npos ? letter : "\n\r\t\f"[control];
  }
}

}  // namespace

Words split_pasted(StringRef text) { return PastedText(text).split(); }

Words split_argument_file(StringRef text) {
  Words words;
  while (!(text = text.ltrim()).empty()) {
    std::optional<std::string> word = "";
    char quote = 0;
    while (word && !text.empty() && !(quote != 0 ? is_line_end(text[0]) : llvm::isSpace(text[0]))) {
      const char letter = take_letter(text);
      if (quote != 0 ? letter == quote : is_quote(letter)) {
        quote = quote != 0 ? '\0' : letter;
      } else if (letter == '#' && quote == 0) {
        // The launcher drops a word that touches a comment.
        text = text.drop_until(is_line_end);
        word.reset();
      } else if (letter == '\\' && quote != 0 && !text.empty()) {
        take_quoted_escape(text, *word);
      } else {
        *word += letter;
      }
    }
    if (word) words.push_back(std::move(*word));
  }
  return words;
}

}  // namespace jescape::alloc_model
