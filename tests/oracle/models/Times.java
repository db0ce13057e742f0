package models;

import static models.Support.*;
import static oracle.probe.Fate.*;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.format.DateTimeParseException;
import oracle.models.Case;

/** The ISO forms of java.time. */
final class Times {
    /** No date, and so long that a message quotes only a part. A case overrides one of its methods. */
    static class Text implements CharSequence {
        @Override public int length() { return 100; }
        @Override public char charAt(int index) { return 'x'; }
        @Override public CharSequence subSequence(int start, int end) { return ""; }
        @Override public String toString() { return ""; }
    }

    private static void attempt(CharSequence text) {
        try {
            LocalDate.parse(text);
        } catch (DateTimeParseException expected) {
            unique();
        }
    }

    @Case(NoEscape)
    static void toStringKeepsNothing() {
        synchronized (Instant.ofEpochMilli(unique()).toString()) {
            unique();
        }
    }

    @Case(NoEscape)
    static void parseMakesNewValues() {
        Instant.parse(unique() + "-01-02T03:04:05Z");
        LocalDate.parse(unique() + "-01-02");
        LocalDateTime.parse(unique() + "-01-02T03:04");
        LocalTime.parse("03:04:05." + unique());
        OffsetDateTime.parse(unique() + "-01-02T03:04+01:15");
        OffsetTime.parse("03:04:05." + unique() + "+01:15");
    }

    @Case(GlobalEscape)
    static void parseReturnsConstantsAndCachedParts() {
        synchronized ((Object) LocalTime.parse("00:00")) {
            OffsetTime.parse("03:04+01:45").getOffset();
        }
    }

    @Case(ArgEscape)
    static void parseThrowsText() throws DateTimeParseException {
        Instant.parse("x" + unique());
    }

    @Case(GlobalEscape)
    static void parseCallsText() {
        attempt(new Text() { @Override public int length() { keep(this); return 0; } });
        attempt(new Text() { @Override public char charAt(int index) { keep(this); return 'x'; } });
        attempt(new Text() { @Override public String toString() { keep(this); return ""; } });
        attempt(new Text() {
            @Override public CharSequence subSequence(int start, int end) {
                return new Text() { @Override public String toString() { keep(this); return ""; } };
            }
        });
    }

    @Case(GlobalEscape)
    static void parseWrapsWhatTextThrows() {
        Object held = new Object();
        try {
            LocalDate.parse(new Text() { @Override public char charAt(int index) { throw new Failure(held); } });
        } catch (DateTimeParseException exception) {
            keep(exception.getCause());
        }
    }

    @Case(GlobalEscape)
    static void parseAsksForMessage() {
        RuntimeException loud = new RuntimeException() {
            @Override public String getMessage() { keep(this); return ""; }
        };
        try {
            LocalDate.parse(new Text() { @Override public char charAt(int index) { throw loud; } });
        } catch (DateTimeParseException expected) {
            unique();
        }
    }
}
