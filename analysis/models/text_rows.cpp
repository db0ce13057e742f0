// Formatting, regular expressions and charsets.
#include "analysis/models/table.h"

namespace jescape::analysis {
namespace {

using script::Word;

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
    // The text and the format reach an Appendable of any class.
    {"java/util/Formatter",
     "format(Ljava/util/Locale;Ljava/lang/String;[Ljava/lang/Object;)*",
     {format_arguments, "text = call java/lang/Object.toString()Ljava/lang/String; e", keep_io_exception,
      "escape unknown-callee a0 a1 a2 text, return a0"}},
    // From JDK 23 on it also formats java.time, and the elements of a list or an array.
    {"java/text/MessageFormat",
     "format(Ljava/lang/String;[Ljava/lang/Object;)*",
     {"e = last.[], e = e.[]", print_text,
      "call java/lang/Number.longValue()J e, call java/lang/Number.doubleValue()D e, "
      "expose e java/util/Date java/time/temporal/TemporalAccessor java/util/List java/math/BigInteger "
      "java/math/BigDecimal",
      formatted_text}},

    // The parser is a large cycle. All that it makes ends up in the pattern or in the exception.
    {"java/util/regex/Pattern", "compile(Ljava/lang/String;)* compile(Ljava/lang/String;I)*",
     "parts = shared java/lang/Object, r = new result, r.* = parts, r.* = a0, return r, "
     "error = new java/util/regex/PatternSyntaxException, error.* = parts, "
     "error.java/util/regex/PatternSyntaxException#pattern = a0, throw error"},

    // Only a foreign charset gets to see the array.
    {"java/lang/String", "<init>([BLjava/nio/charset/Charset;)V <init>([BIILjava/nio/charset/Charset;)V",
     "trust last a1"},
    {"java/lang/String", "getBytes(Ljava/nio/charset/Charset;)*", "r = new result, trust a1 r, return r"},

    // Its converters come out of a ThreadLocal, and only append characters.
    {"jdk/internal/math/FloatingDecimal sun/misc/FloatingDecimal", "appendTo",
     "call java/lang/Appendable.append(C)Ljava/lang/Appendable; a1 _"},
};

}  // namespace

llvm::ArrayRef<ModelRow> text_rows() { return rows; }

}  // namespace jescape::analysis
