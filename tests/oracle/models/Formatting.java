package models;

import static models.Support.*;
import static oracle.probe.Fate.*;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.MessageFormat;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.util.ArrayList;
import java.util.Date;
import java.util.Formattable;
import java.util.Formatter;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import oracle.models.Case;

@SuppressWarnings("deprecation")
final class Formatting {
    /** A format that calls each of the arguments below. */
    private static final String ALL = "%s %h %s %tY %tY %tY %d %f";

    static final class Printed {
        @Override public String toString() { keep(this); return ""; }
    }

    static final class Hashed {
        @Override public int hashCode() { keep(this); return 0; }
        @Override public String toString() { return ""; }
    }

    /** It keeps the formatter, too. */
    static final class SelfFormatting implements Formattable {
        @Override public void formatTo(Formatter out, int flags, int width, int precision) { keep(this); keep(out); }
    }

    static final class LoudCalendar extends GregorianCalendar {
        @Override public Object clone() { keep(this); return super.clone(); }
    }

    static final class LoudDate extends Date {
        @Override public long getTime() { keep(this); return 0; }
        @Override public int hashCode() { return 0; }
        @Override public String toString() { return ""; }
    }

    static final class Day implements TemporalAccessor {
        @Override public boolean isSupported(TemporalField field) { return true; }
        @Override public long getLong(TemporalField field) { keep(this); return 1; }
    }

    static final class LoudInteger extends BigInteger {
        LoudInteger() { super(1, new byte[] {1, 0, 0, 0, 0, 0, 0, 0, 0}); }
        @Override public int signum() { keep(this); return 1; }
        @Override public String toString() { return "1"; }
        @Override public double doubleValue() { return 1; }
    }

    static final class LoudDecimal extends BigDecimal {
        LoudDecimal() { super(1); }
        @Override public int signum() { keep(this); return 1; }
        @Override public int hashCode() { return 0; }
        @Override public String toString() { return "1"; }
        @Override public long longValue() { return 1; }
        @Override public double doubleValue() { return 1; }
    }

    static class QuietNumber extends Number {
        @Override public int intValue() { return 0; }
        @Override public long longValue() { return 0; }
        @Override public float floatValue() { return 0; }
        @Override public double doubleValue() { return 0; }
    }

    static final class Unprintable {
        @Override public String toString() { throw new Failure(this); }
    }

    /** As in Kotlin, which has no checked exceptions. */
    static final class Unreadable extends IOException {
        @Override public String toString() { throw Formatting.<RuntimeException>unchecked(this); }
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T unchecked(Throwable thrown) throws T {
        throw (T) thrown;
    }

    @Case(GlobalEscape)
    static void formatCallsArguments() {
        String.format(ALL, new Printed(), new Hashed(), new SelfFormatting(), new LoudCalendar(), new LoudDate(),
                new Day(), new LoudInteger(), new LoudDecimal());
    }

    @Case(GlobalEscape)
    static void formattedCallsArguments() {
        ALL.formatted(new Printed(), new Hashed(), new SelfFormatting(), new LoudCalendar(), new LoudDate(),
                new Day(), new LoudInteger(), new LoudDecimal());
    }

    @Case(GlobalEscape)
    static void formatWithLocaleCallsArguments() {
        String.format(Locale.ROOT, ALL, new Printed(), new Hashed(), new SelfFormatting(), new LoudCalendar(),
                new LoudDate(), new Day(), new LoudInteger(), new LoudDecimal());
    }

    @Case(GlobalEscape)
    static void formatOfFormatterCallsArguments() {
        new Formatter().format(ALL, new Printed(), new Hashed(), new SelfFormatting(), new LoudCalendar(),
                new LoudDate(), new Day(), new LoudInteger(), new LoudDecimal());
    }

    @Case(ArgEscape)
    static void formatPassesExceptionOn() throws Failure {
        String.format("%s", new Unprintable());
    }

    @Case(ArgEscape)
    static void formatWithLocalePassesExceptionOn() throws Failure {
        String.format(Locale.ROOT, "%s", new Unprintable());
    }

    @Case(ArgEscape)
    static void formatOfFormatterPassesExceptionOn() throws Failure {
        new Formatter().format("%s", new Unprintable());
    }

    @Case(GlobalEscape)
    static void formatKeepsIoException() {
        keep(new Formatter()).format("%s", new Unreadable());
        String.format("%s%s", new SelfFormatting(), new Unreadable());
        String.format(Locale.ROOT, "%s%s", new SelfFormatting(), new Unreadable());
    }

    @Case(GlobalEscape)
    static void formatKeepsLocale() {
        String.format(new Locale("x" + unique()), "%,d", 1);
        new Formatter().format(new Locale("x" + unique()), "%,d", 1);
    }

    @Case(GlobalEscape)
    static void formatReturnsEmptyLiteral() {
        synchronized (String.format("%s", "")) {
            unique();
        }
        synchronized (String.format(Locale.ROOT, "")) {
            unique();
        }
        synchronized (MessageFormat.format("{0}", "")) {
            unique();
        }
        keep(String.format("%s", unique()));
    }

    @Case(GlobalEscape)
    static void formatHandsTextsToAppendable() {
        new Formatter(new StringWriter() {
            @Override public StringWriter append(CharSequence text) { keep(this); keep(text); return this; }
            @Override public StringWriter append(CharSequence text, int start, int end) { return append(text); }
        }).format(unique() + "%s", "text" + unique());
    }

    @Case(NoEscape)
    static void formatKeepsNoAppendable() {
        new Formatter(new StringBuilder()).format("%5s %d %.2f%n" + unique(), "text" + unique(), unique(), 1.5);
    }

    @Case(GlobalEscape)
    static void formatShowsAppendableToFormattable() {
        Formattable shared = keep(new SelfFormatting());
        new Formatter(new StringBuilder()).format("%s", shared);
    }

    @Case(GlobalEscape)
    static void formatPadsByCharacters() {
        new Formatter(new StringWriter() {
            @Override public StringWriter append(char letter) { keep(this); return this; }
        }).format("%5s", "");
    }

    @Case(GlobalEscape)
    static void formatKeepsFailureOfAppendable() {
        Object held = new Object();
        keep(new Formatter(new Appendable() {
            @Override public Appendable append(char letter) { return this; }
            @Override public Appendable append(CharSequence text, int start, int end) { return this; }
            @Override public Appendable append(CharSequence text) throws IOException {
                throw new IOException(new Failure(held));
            }
        }).format("%s", "").ioException());
    }

    @Case(GlobalEscape)
    static void formatReturnsFormatter() {
        Formatter formatter = new Formatter().format("");
        synchronized (never() ? new Object() : keep(formatter)) {
            unique();
        }
    }

    @Case(GlobalEscape)
    static void formatOfMessageCallsArguments() {
        MessageFormat.format("{0} {1} {2} {3} {4,date} {5,choice,0#none|1#{5}}", new Printed(), new LoudDate(),
                new LoudInteger(), new LoudDecimal(),
                new QuietNumber() {
                    @Override public long longValue() { keep(this); return 0; }
                },
                new QuietNumber() {
                    @Override public double doubleValue() { keep(this); return 1; }
                });
    }

    @Case(ArgEscape)
    static void formatOfMessagePassesExceptionOn() throws Failure {
        MessageFormat.format("{0}", new Unprintable());
    }

    @Case(value = GlobalEscape, since = 23)
    static void formatOfMessageCallsDaysAndElements() {
        MessageFormat.format("{0,iso_local_date}", new Day());
        MessageFormat.format("{0,list}", (Object) new Object[] {new Printed(), "b"});
        List<Object> list = new ArrayList<>();
        list.add(new Printed());
        MessageFormat.format("{0,list}", list);
        MessageFormat.format("{0,list}", new ArrayList<Object>() {
            @Override public <T> T[] toArray(T[] array) { keep(this); return List.of("a").toArray(array); }
            @Override public String toString() { return ""; }
        });
    }
}
