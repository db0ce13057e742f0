// Formatting, parsing, regular expressions and charsets.
#include "analysis/models/table.h"

namespace jescape::analysis {
namespace {

using script::Word;

constexpr auto own_charset = ModelRow::Holds::IfOwnCharset;

/// An empty result is the literal.
constexpr Word formatted_text = "r = new result, r = constant result, return r";

/// A Formatter calls `toString` or `hashCode` of an argument, and more of those that it knows. It keeps an
/// IOException that one of them throws, and a Formattable may keep the Formatter.
constexpr Word format_arguments =
    "e = last.[], thrown = catch, throw thrown, call java/lang/Object.hashCode()I e, "
    "expose e java/util/Formattable java/util/Calendar java/util/Date java/time/temporal/TemporalAccessor "
    "java/math/BigInteger java/math/BigDecimal";
constexpr Word print_text = "call java/lang/Object.toString()Ljava/lang/String; e";
constexpr Word keep_io_exception = "expose thrown java/io/IOException";

const ModelRow rows[] = {
    // The symbols of the last locale are cached.
    {"java/lang/String",
     "format(Ljava/util/Locale;Ljava/lang/String;[Ljava/lang/Object;)*",
     {format_arguments, print_text, keep_io_exception, "escape static-field a0", formatted_text}},
    {"java/lang/String",
     "format(Ljava/lang/String;[Ljava/lang/Object;)* formatted([Ljava/lang/Object;)*",
     {format_arguments, print_text, keep_io_exception, formatted_text}},
    // The text and the format reach its Appendable, which may throw an IOException too.
    {"java/util/Formatter",
     "format(Ljava/util/Locale;Ljava/lang/String;[Ljava/lang/Object;)*",
     {format_arguments, "expose e a0 java/util/Formattable, escape static-field a1, return a0",
      "text = call java/lang/Object.toString()Ljava/lang/String; e, text = a2, "
      "text = shared java/lang/String, text = shared java/lang/StringBuilder",
      "out = a0.java/util/Formatter#a, call java/lang/Appendable.append(C)Ljava/lang/Appendable; out _, "
      "call java/lang/Appendable.append(Ljava/lang/CharSequence;)Ljava/lang/Appendable; out text, "
      "call java/lang/Appendable.append(Ljava/lang/CharSequence;II)Ljava/lang/Appendable; out text _ _",
      keep_io_exception,
      "failure = shared java/io/IOException, a0.java/util/Formatter#lastException = failure"}},
    // From JDK 23 on it also formats java.time, and the elements of a list or an array.
    {"java/text/MessageFormat",
     "format(Ljava/lang/String;[Ljava/lang/Object;)*",
     {"e = last.[], e = e.[]", print_text,
      "call java/lang/Number.longValue()J e, call java/lang/Number.doubleValue()D e, "
      "expose e java/util/Date java/time/temporal/TemporalAccessor java/util/List java/math/BigInteger "
      "java/math/BigDecimal",
      formatted_text}},

    // Their formatters are constants, which have no Chronology of another's and ask for no zone's rules.
    {"java/time/Instant", "toString", "r = new result, return r"},
    {"java/time/Instant java/time/LocalDate java/time/LocalDateTime java/time/LocalTime "
     "java/time/OffsetDateTime java/time/OffsetTime",
     "parse(Ljava/lang/CharSequence;)*",
     {"thrown = catch, throw thrown, call java/lang/CharSequence.length()I a0, "
      "call java/lang/CharSequence.charAt(I)C a0 _, "
      "part = call java/lang/CharSequence.subSequence(II)Ljava/lang/CharSequence; a0 _ _, "
      "call java/lang/Object.toString()Ljava/lang/String; part, "
      "text = call java/lang/Object.toString()Ljava/lang/String; a0",
      // The message of what the text throws is quoted.
      "call java/lang/Throwable.getMessage()Ljava/lang/String; thrown",
      "parts = shared java/lang/Object, r = new result, r.* = parts, r = constant result, return r",
      "error = new java/time/format/DateTimeParseException, error.* = parts, "
      "error.java/time/format/DateTimeParseException#parsedString = text, "
      "error.java/lang/Throwable#cause = thrown, throw error"}},

    // Text that is normal already comes back as it is.
    {"java/text/Normalizer",
     "normalize",
     {"r = call java/lang/Object.toString()Ljava/lang/String; a0", formatted_text}},
    // Its BreakIterator is a copy of the one in the cache.
    {"java/lang/ConditionalSpecialCasing", "isFinalCased", "escape static-field a2"},

    // The parser is a large cycle. All that it makes ends up in the pattern or in the exception.
    {"java/util/regex/Pattern", "compile(Ljava/lang/String;)* compile(Ljava/lang/String;I)*",
     "parts = shared java/lang/Object, r = new result, r.* = parts, r.* = a0, return r, "
     "error = new java/util/regex/PatternSyntaxException, error.* = parts, "
     "error.java/util/regex/PatternSyntaxException#pattern = a0, throw error"},

    // Only a foreign charset gets to see the array.
    {"java/lang/String", "<init>([BLjava/nio/charset/Charset;)V <init>([BIILjava/nio/charset/Charset;)V",
     "trust last a1"},
    {"java/lang/String", "getBytes(Ljava/nio/charset/Charset;)*", "r = new result, trust a1 r, return r"},
    {"java/lang/String", "<init>([BLjava/lang/String;)V <init>([BIILjava/lang/String;)V", harmless,
     own_charset},
    {"java/lang/String", "getBytes(Ljava/lang/String;)*", "r = new result, return r", own_charset},

    // Its converters come out of a ThreadLocal, and only append characters.
    {"jdk/internal/math/FloatingDecimal sun/misc/FloatingDecimal", "appendTo",
     "call java/lang/Appendable.append(C)Ljava/lang/Appendable; a1 _"},
};

}  // namespace

llvm::ArrayRef<ModelRow> text_rows() { return rows; }

}  // namespace jescape::analysis
