package models;

import static models.Support.*;
import static oracle.probe.Fate.*;

import java.io.UnsupportedEncodingException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import jdk.internal.math.FloatingDecimal;
import oracle.models.Case;

final class Texts {
    static final class LoudCharset extends Charset {
        LoudCharset() {
            super("loud", null);
        }

        @Override
        public boolean contains(Charset other) {
            return false;
        }

        @Override
        public CharsetDecoder newDecoder() {
            return new CharsetDecoder(keep(this), 1, 1) {
                @Override
                protected CoderResult decodeLoop(ByteBuffer in, CharBuffer out) {
                    keep(in).position(in.limit());
                    return CoderResult.UNDERFLOW;
                }
            };
        }

        @Override
        public CharsetEncoder newEncoder() {
            return new CharsetEncoder(keep(this), 1, 1) {
                @Override
                protected CoderResult encodeLoop(CharBuffer in, ByteBuffer out) {
                    keep(out).put((byte) in.get());
                    return CoderResult.UNDERFLOW;
                }
            };
        }
    }

    @Case(GlobalEscape)
    static void compileKeepsTextInPattern() {
        keep(Pattern.compile("a" + unique()).pattern());
        keep(Pattern.compile("a" + unique(), Pattern.CANON_EQ).pattern());
    }

    @Case(ArgEscape)
    static void compileThrowsText() throws PatternSyntaxException {
        Pattern.compile("(" + unique());
    }

    @Case(GlobalEscape)
    static void compileUnderOtherNames() {
        try {
            "".matches("[" + unique());
        } catch (PatternSyntaxException exception) {
            keep(exception.getPattern());
        }
        try {
            "".replaceAll("[" + unique(), "");
        } catch (PatternSyntaxException exception) {
            keep(exception);
        }
    }

    @Case(GlobalEscape)
    static void compileMakesPartsThatReadTheInput() {
        Pattern.compile("a").matcher(new CharSequence() {
            @Override public int length() { return 1; }
            @Override public char charAt(int index) { keep(this); return 'a'; }
            @Override public CharSequence subSequence(int start, int end) { return ""; }
        }).matches();
    }

    @Case(GlobalEscape)
    static void initShowsBytesToForeignCharset() {
        new String(new byte[1], new LoudCharset());
        new String(new byte[1], 0, 1, new LoudCharset());
    }

    @Case(NoEscape)
    static void initKeepsNothingWithCharsetsOfTheJdk() {
        new String(new byte[] {-1, 0}, StandardCharsets.UTF_8);
        new String(new byte[] {-1, 0}, StandardCharsets.US_ASCII);
        new String(new byte[] {-1, 0}, 0, 2, StandardCharsets.ISO_8859_1);
        new String(new byte[] {-1, 0}, 0, 2, StandardCharsets.UTF_16);
    }

    @Case(GlobalEscape)
    static void getBytesShowsResultToForeignCharset() {
        "a".getBytes(new LoudCharset());
    }

    @Case(NoEscape)
    static void getBytesIsFreshEvenIfEmpty() {
        synchronized ("".getBytes(StandardCharsets.UTF_8)) {
            "a".getBytes(StandardCharsets.ISO_8859_1);
        }
        synchronized ("".getBytes(StandardCharsets.UTF_16)) {
            "a".getBytes(StandardCharsets.UTF_16);
        }
    }

    @Case(NoEscape)
    static void initKeepsNothingWithNamesOfTheJdk() throws UnsupportedEncodingException {
        new String(new byte[] {-1, 0}, "UTF-8");
        new String(new byte[] {-1, 0}, "utf8");
        new String(new byte[] {-1, 0}, "US-ASCII");
        new String(new byte[] {-1, 0}, 0, 2, "ISO-8859-1");
        new String(new byte[] {-1, 0}, 0, 2, "UTF-16");
        new String(new byte[] {-1, 0}, 0, 2, "UTF-16BE");
        new String(new byte[] {-1, 0}, 0, 2, "UTF-16LE");
    }

    @Case(NoEscape)
    static void getBytesByNameIsFreshEvenIfEmpty() throws UnsupportedEncodingException {
        synchronized ("".getBytes("UTF-8")) {
            ("a" + unique()).getBytes("UTF-16");
        }
    }

    @Case(GlobalEscape)
    static void normalizeReturnsNormalText() {
        keep(Normalizer.normalize("a" + unique(), Normalizer.Form.NFC));
        Normalizer.normalize(new Times.Text() {
            @Override public String toString() { keep(this); return ""; }
        }, Normalizer.Form.NFD);
    }

    @Case(NoEscape)
    static void normalizeKeepsNothing() {
        Normalizer.normalize("e\u0301" + unique(), Normalizer.Form.NFC);
        Normalizer.normalize("\u00e9" + unique(), Normalizer.Form.NFKD);
    }

    /** A capital sigma is lowered by its place in the word. */
    @Case(NoEscape)
    static void isFinalCasedKeepsNoText() {
        ("A\u03a3 " + unique()).toLowerCase(Locale.ROOT);
        ("A\u03a3 " + unique()).toLowerCase(Locale.GERMAN);
    }

    @Case(GlobalEscape)
    static void isFinalCasedKeepsLocale() {
        "A\u03a3".toLowerCase(Locale.forLanguageTag("el-x-" + unique()));
    }

    @Case(NoEscape)
    static void appendToKeepsNothing() {
        FloatingDecimal.appendTo(1.5, new StringBuilder());
        FloatingDecimal.appendTo(Float.NaN, new StringBuffer());
    }
}
