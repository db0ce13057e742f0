import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.function.IntUnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;

/** For each piece of advice, code that earns it and the same code after following it. */
final class Idioms {
  abstract static class Case {
    /** `none` where no advice may be given. */
    final String idiom;

    Case(String idiom) { this.idiom = idiom; }
    abstract long before(int n);
    long after(int n) { return before(n); }
  }

  static final Logger LOG = Logger.getLogger("idioms");
  static final String[] WORDS = {"tea-17", "cup-3", "saucer-250", "spoon"};
  static Object kept;

  static long keep(String text) {
    kept = text;
    return text.hashCode();
  }

  record Point(int x, int y) {}
  enum Size { SMALL, MEDIUM, LARGE }

  static final class EagerLog extends Case {
    final List<Point> route = List.of(new Point(1, 2), new Point(3, 4));

    EagerLog() { super("eager-log"); }
    long before(int n) {
      LOG.fine("turn " + n + " of " + route.get(n & 1));
      return n;
    }
    long after(int n) {
      if (LOG.isLoggable(Level.FINE)) LOG.fine("turn " + n + " of " + route.get(n & 1));
      return n;
    }
  }

  static final class Format extends Case {
    Format() { super("format"); }
    long before(int n) { return keep(String.format("%s costs %d", WORDS[n & 3], n)); }
    long after(int n) { return keep(WORDS[n & 3] + " costs " + n); }
  }

  static final class Matches extends Case {
    static final Pattern ARTICLE = Pattern.compile("[a-z]+-\\d+");

    Matches() { super("constant-pattern"); }
    long before(int n) { return WORDS[n & 3].matches("[a-z]+-\\d+") ? 1 : 0; }
    long after(int n) { return ARTICLE.matcher(WORDS[n & 3]).matches() ? 1 : 0; }
  }

  static final class DatePattern extends Case {
    static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("dd.MM.");
    final LocalDate day = LocalDate.of(2020, 2, 29);

    DatePattern() { super("constant-pattern"); }
    long before(int n) { return keep(DateTimeFormatter.ofPattern("dd.MM.").format(day)); }
    long after(int n) { return keep(DAY.format(day)); }
  }

  static final class Split extends Case {
    Split() { super("split"); }
    long before(int n) {
      String[] parts = WORDS[n & 1].split("-");
      return keep(parts[0]) + keep(parts[1]);
    }
    long after(int n) {
      String word = WORDS[n & 1];
      int dash = word.indexOf('-');
      return keep(word.substring(0, dash)) + keep(word.substring(dash + 1));
    }
  }

  static final class GrowingBuilder extends Case {
    GrowingBuilder() { super("growth"); }
    long before(int n) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < 30; i++) text.append(WORDS[0]);
      return keep(text.toString());
    }
    long after(int n) {
      StringBuilder text = new StringBuilder(180);
      for (int i = 0; i < 30; i++) text.append(WORDS[0]);
      return keep(text.toString());
    }
  }

  static final class GrowingField extends Case {
    static final class Unsized {
      final StringBuilder text = new StringBuilder();
      void add(String word) { text.append(word); }
    }
    static final class Sized {
      final StringBuilder text = new StringBuilder(180);
      void add(String word) { text.append(word); }
    }

    GrowingField() { super("growth"); }
    long before(int n) {
      Unsized page = new Unsized();
      for (int i = 0; i < 30; i++) page.add(WORDS[0]);
      return keep(page.text.toString());
    }
    long after(int n) {
      Sized page = new Sized();
      for (int i = 0; i < 30; i++) page.add(WORDS[0]);
      return keep(page.text.toString());
    }
  }

  static final class GrowingList extends Case {
    GrowingList() { super("growth"); }
    long before(int n) {
      List<String> words = new ArrayList<>();
      for (int i = 0; i < 40; i++) words.add(WORDS[i & 3]);
      return (kept = words).hashCode();
    }
    long after(int n) {
      List<String> words = new ArrayList<>(40);
      for (int i = 0; i < 40; i++) words.add(WORDS[i & 3]);
      return (kept = words).hashCode();
    }
  }

  static final class BoxedKey extends Case {
    final Map<Long, String> names = Map.of(1000L, WORDS[0], 1001L, WORDS[1]);
    final Map<?, ?>[] maps = {names, new TreeMap<>(names), new HashMap<>(names)};
    final String[] byIndex = {WORDS[0], WORDS[1]};

    BoxedKey() { super("boxed-key"); }
    long before(int n) { return maps[n % 3].get(1000L + (n & 1)).hashCode(); }
    long after(int n) { return byIndex[n & 1].hashCode(); }
  }

  static final class BoxedVariable extends Case {
    BoxedVariable() { super("boxed-variable"); }
    long before(int n) {
      Long sum = 1000L;
      for (int i = 0; i <= (n & 15); i++) sum += i;
      return keep("" + sum);
    }
    long after(int n) {
      long sum = 1000L;
      for (int i = 0; i <= (n & 15); i++) sum += i;
      return keep("" + sum);
    }
  }

  static final class EnumValues extends Case {
    static final Size[] SIZES = Size.values();

    EnumValues() { super("enum-values"); }
    long before(int n) { return Size.values()[n % 3].ordinal(); }
    long after(int n) { return SIZES[n % 3].ordinal(); }
  }

  static final class Varargs extends Case {
    Varargs() { super("varargs"); }
    static int pick(int index, int... choices) { return choices[index % choices.length]; }
    static int pickOfTwo(int index, int first, int second) { return index % 2 == 0 ? first : second; }
    long before(int n) { return pick(n, n + 1, n + 2); }
    long after(int n) { return pickOfTwo(n, n + 1, n + 2); }
  }

  static final class LambdaOfThis extends Case {
    int step = 3;
    final IntUnaryOperator stepper = n -> n + step;

    LambdaOfThis() { super("lambda-of-this"); }
    static int submit(IntUnaryOperator task, int n) {
      kept = task;
      return task.applyAsInt(n);
    }
    long before(int n) { return submit(m -> m + step, n); }
    long after(int n) { return submit(stepper, n); }
  }

  static final class LambdaForMiss extends Case {
    final Map<String, String> labels = new java.util.concurrent.ConcurrentHashMap<>();

    LambdaForMiss() { super("lambda-for-miss"); }
    long before(int n) { return labels.computeIfAbsent(WORDS[n & 3], word -> word + n).length(); }
    long after(int n) {
      String label = labels.get(WORDS[n & 3]);
      return (label != null ? label : labels.computeIfAbsent(WORDS[n & 3], word -> word + n)).length();
    }
  }

  static final class Stream extends Case {
    final List<String> words = List.of(WORDS);

    Stream() { super("stream"); }
    long before(int n) { return words.stream().filter(word -> word.length() > (n & 7)).mapToInt(String::length).sum(); }
    long after(int n) {
      int sum = 0;
      for (String word : words) sum += word.length() > (n & 7) ? word.length() : 0;
      return sum;
    }
  }

  static final class Iterator extends Case {
    final List<?>[] lists = {new ArrayList<>(List.of(WORDS)), Arrays.asList(WORDS), List.of(WORDS)};

    Iterator() { super("iterator"); }
    long before(int n) {
      long sum = 0;
      for (Object word : lists[n % 3]) sum += word.hashCode();
      return sum;
    }
    long after(int n) {
      long sum = 0;
      List<?> list = lists[n % 3];
      for (int i = 0; i < list.size(); i++) sum += list.get(i).hashCode();
      return sum;
    }
  }

  static final class DefensiveCopy extends Case {
    private final int[] weights = new int[100];

    DefensiveCopy() { super("defensive-copy"); }
    int[] weights() { return weights.clone(); }
    int weight(int index) { return weights[index]; }
    long before(int n) { return weights()[n % 100]; }
    long after(int n) { return weight(n % 100); }
  }

  static final class CharArray extends Case {
    CharArray() { super("char-array"); }
    long before(int n) {
      long sum = 0;
      for (char letter : WORDS[n & 3].toCharArray()) sum += letter;
      return sum;
    }
    long after(int n) {
      long sum = 0;
      for (int i = 0; i < WORDS[n & 3].length(); i++) sum += WORDS[n & 3].charAt(i);
      return sum;
    }
  }

  static final class StackTrace extends Case {
    static final class Traced extends Exception {
      Traced(String message) { super(message); }
    }
    static final class Bare extends Exception {
      Bare(String message) { super(message, null, false, false); }
    }

    StackTrace() { super("stack-trace"); }
    long before(int n) { return (kept = new Traced(WORDS[n & 3])) == null ? 0 : 1; }
    long after(int n) { return (kept = new Bare(WORDS[n & 3])) == null ? 0 : 1; }
  }

  static final class ScratchArray extends Case {
    final int[] scratch = new int[200];

    ScratchArray() { super("scratch-array"); }
    static long fill(int[] buffer, int n) {
      for (int i = 0; i < 20; i++) buffer[i] = i * n;
      return buffer[n % 20];
    }
    long before(int n) { return fill(new int[200], n); }
    long after(int n) { return fill(scratch, n); }
  }

  static final class LargeCallee extends Case {
    record Box(int low, int high) {}

    LargeCallee() { super("large-callee"); }
    static long whole(Box box) {
      long sum = box.low + box.high;
      if (box.low < 0) {
        sum = sum * 1031 + (sum >>> 1) - box.low * 1001 + (box.high ^ 2001);
        sum = sum * 1033 + (sum >>> 2) - box.low * 1002 + (box.high ^ 2002);
        sum = sum * 1035 + (sum >>> 3) - box.low * 1003 + (box.high ^ 2003);
        sum = sum * 1037 + (sum >>> 4) - box.low * 1004 + (box.high ^ 2004);
        sum = sum * 1039 + (sum >>> 5) - box.low * 1005 + (box.high ^ 2005);
        sum = sum * 1041 + (sum >>> 6) - box.low * 1006 + (box.high ^ 2006);
        sum = sum * 1043 + (sum >>> 7) - box.low * 1007 + (box.high ^ 2007);
        sum = sum * 1045 + (sum >>> 8) - box.low * 1008 + (box.high ^ 2008);
        sum = sum * 1047 + (sum >>> 9) - box.low * 1009 + (box.high ^ 2009);
        sum = sum * 1049 + (sum >>> 10) - box.low * 1010 + (box.high ^ 2010);
        sum = sum * 1051 + (sum >>> 11) - box.low * 1011 + (box.high ^ 2011);
        sum = sum * 1053 + (sum >>> 12) - box.low * 1012 + (box.high ^ 2012);
        sum = sum * 1055 + (sum >>> 13) - box.low * 1013 + (box.high ^ 2013);
      }
      return sum;
    }
    static long trimmed(Box box) { return box.low < 0 ? rare(box) : box.low + box.high; }
    static long rare(Box box) { return whole(box); }
    long before(int n) { return whole(new Box(n, n + 1)); }
    long after(int n) { return trimmed(new Box(n, n + 1)); }
  }

  static final class Merged extends Case {
    Merged() { super("merged"); }
    long before(int n) {
      Point point = (n & 1) == 0 ? new Point(n, 1) : new Point(2, n);
      return point.x * point.y;
    }
    long after(int n) {
      Point point = new Point((n & 1) == 0 ? n : 2, (n & 1) == 0 ? 1 : n);
      return point.x * point.y;
    }
  }

  static final class LoopCarried extends Case {
    LoopCarried() { super("loop-carried"); }
    long before(int n) {
      Point point = new Point(0, 1);
      for (int i = 0; i <= (n & 31); i++) point = new Point(point.y, point.x + point.y);
      return point.x;
    }
    long after(int n) {
      int x = 0, y = 1;
      for (int i = 0; i <= (n & 31); i++) {
        int next = x + y;
        x = y;
        y = next;
      }
      return x;
    }
  }

  /** The hint of an escape path, which `explain` gives. */
  static final class PassValues extends Case {
    PassValues() { super("none"); }
    static void audit(Point point) { kept = point; }
    static void audit(int x, int y) { kept = WORDS[(x + y) & 3]; }
    long before(int n) {
      Point point = new Point(n, 1);
      if (n % 8 == 0) audit(point);
      return point.x;
    }
    long after(int n) {
      Point point = new Point(n, 1);
      if (n % 8 == 0) audit(point.x, point.y);
      return point.x;
    }
  }

  static final class FormatWithWidth extends Case {
    FormatWithWidth() { super("none"); }
    long before(int n) { return keep(String.format("%8d", n)); }
  }

  static final class VaryingPattern extends Case {
    VaryingPattern() { super("none"); }
    long before(int n) { return WORDS[0].matches(WORDS[n & 3]) ? 1 : 0; }
  }

  static final class LogThatIsWritten extends Case {
    static final class Log {
      void debug(String message) { keep(System.nanoTime() + message); }
    }
    final Log log = new Log();

    LogThatIsWritten() { super("none"); }
    long before(int n) {
      log.debug("turn " + n);
      return n;
    }
  }

  static final class HeldInAListThatIsWalked extends Case {
    HeldInAListThatIsWalked() { super("none"); }
    long before(int n) {
      List<Point> points = new ArrayList<>(4);
      for (int i = 0; i <= (n & 3); i++) points.add(new Point(n, i));
      long sum = 0;
      for (int i = 0; i < points.size(); i++) sum += points.get(i).y;
      return sum;
    }
  }

  static final class VarargsOfTheJdk extends Case {
    VarargsOfTheJdk() { super("none"); }
    long before(int n) { return keep(String.join("/", WORDS[0], WORDS[n & 3])); }
  }
}
