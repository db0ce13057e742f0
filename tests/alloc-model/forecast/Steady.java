import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Allocations on the steady path and off it. Each makes a `Made`, but for those of the JDK. */
public class Steady {
  static final class Made {}

  public interface Log { boolean isDebugEnabled(); }
  public interface Shape { int area(); }
  static final class Flat implements Shape { public int area() { return 0; } }
  static final class Wasteful implements Shape { public int area() { kept = new Made(); return 1; } }

  record Amount(long cents) {
    Amount absoluteAmount() { return cents < 0 ? new Amount(-cents) : this; }
  }

  static final class Balance {
    private long cents;

    void add(long more) { cents += more; }
    Amount absoluteBalance() { return cents < 0 ? new Amount(-cents) : null; }
    @Override public boolean equals(Object other) { return other instanceof Balance that && that.cents == cents; }
  }

  abstract static class Count {
    private int count;

    Count(int count) { this.count = count; }
    protected void setCount(int count) { this.count = count; }
    int count() { return count; }
    @Override public boolean equals(Object other) { return other instanceof Count that && that.count == count; }
  }

  static final class FixedCount extends Count {
    private Made described;

    FixedCount(int count) { super(count); }
    Made ifFixedIsLarge() { return count() > 9 ? new Made() : null; }
    Made description() { if (described == null) { described = new Made(); } return described; }
  }

  static final class RunningCount extends Count {
    RunningCount() { super(0); }
    void increase() { setCount(count() + 1); }
    Made ifRunningIsLarge() { return count() > 9 ? new Made() : null; }
  }

  static final class WastefulText implements CharSequence {
    public int length() { return 1; }
    public char charAt(int index) { kept = new Made(); return 'a'; }
    public CharSequence subSequence(int from, int to) { return this; }
  }

  static final class Door implements AutoCloseable { public void close() {} }

  static final class Tracer {
    private final boolean on = verbose;

    void traces() { if (on) { kept = new Made(); } }
  }

  static final Logger LOGGER = Logger.getLogger("steady");
  static Object kept;
  static boolean verbose;

  private final Map<String, Made> cache = new HashMap<>();
  private final List<String> oneOfTwo = verbose ? new ArrayList<>() : Collections.singletonList("a");
  private final List<String> oneOfThree =
      verbose ? new ArrayList<>() : kept == null ? Collections.singletonList("a") : Arrays.asList("a", "b");
  private Log log;
  private Made lazy;
  private Made[] buffer = new Made[4];
  private int size;
  private long calls;
  private boolean open;

  void behindLevel() { if (log.isDebugEnabled()) { kept = new Made(); } }
  void behindJdkLevel() { if (LOGGER.isLoggable(Level.FINE)) { kept = new Made(); } }
  void behindSetting() { if (verbose) { kept = new Made(); } }
  Made lazily() { if (lazy == null) { lazy = new Made(); } return lazy; }
  void grows(Made item) { if (size == buffer.length) { buffer = new Made[size * 2]; } buffer[size++] = item; }
  Made cached(String key) {
    Made found = cache.get(key);
    if (found == null) { found = new Made(); cache.put(key, found); }
    return found;
  }
  void sampled() { if (++calls % 1000 == 0) { kept = new Made(); } }

  void everyOtherCall() { if ((++calls & 1) == 0) { kept = new Made(); } }
  void whenLarge() { if (size > 10) { kept = new Made(); } }
  void toggle(boolean on) { if (on) { open = true; } else { open = false; } }
  void whileOpen() { if (open) { kept = new Made(); } }

  void byArgument(int n) { if (n > 10) { kept = new Made(); } }
  void afterLevel() { if (log.isDebugEnabled()) { size++; } kept = new Made(); }
  void unlessLevel() { if (!log.isDebugEnabled()) { kept = new Made(); } }
  void afterUnknownCode(Runnable unknown) { unknown.run(); kept = new Made(); }
  void inRotatedLoop() { int i = 0; if (i < size) { do { kept = new Made(); } while (++i < size); } }
  static int throughInterface(Shape shape) { return shape.area(); }
  static void forEachElement(List<String> names) { names.forEach(name -> kept = new Made()); }

  static int checked(int n) { if (n < 0) { throw new IllegalStateException(); } return n; }
  static int swallowsBadNumber(String text) { try { return Integer.parseInt(text); } catch (Exception e) { return -1; } }
  static int swallowsBadState(int n) { try { return checked(n); } catch (Exception e) { return -1; } }
  static int swallowsNothing(int n) { try { return checked(n & 7); } catch (Exception e) { return -1; } }
  static int reportsBadNumber(String text) {
    try { return Integer.parseInt(text); } catch (Exception e) { kept = e; return -1; }
  }

  static int swallowsUnlessStrict(String text, boolean strict) {
    try { return Integer.parseInt(text); } catch (NumberFormatException e) { if (strict) { throw e; } return -1; }
  }
  static int swallowsAroundResource(String text, Door door) {
    try (door) { return Integer.parseInt(text); } catch (NumberFormatException e) { return -1; }
  }
  static int reportsAnything(int n) { try { return checked(n); } catch (Exception e) { kept = e; return -1; } }
  static int reportsBadState(int n) { try { return checked(n); } catch (IllegalStateException e) { kept = e; return -1; } }
  static int addsOrSaturates(int n) {
    try { return Math.addExact(Integer.MAX_VALUE - 1, n & 3); } catch (ArithmeticException e) { return Integer.MAX_VALUE; }
  }
  static boolean copiesIfItFits(int[] from, int[] to) {
    try { System.arraycopy(from, 0, to, 0, from.length); return true; } catch (IndexOutOfBoundsException e) { return false; }
  }
  static boolean copiesOrReports(int[] from, int[] to) {
    try { System.arraycopy(from, 0, to, 0, from.length); return true; } catch (Exception e) { kept = e; return false; }
  }

  private static Made onlyOne;
  private static Made dropped;

  static Made madeOnce() { if (onlyOne == null) { onlyOne = new Made(); } return onlyOne; }
  static Made madeAgain() { if (dropped == null) { dropped = new Made(); } return dropped; }
  static void drop() { dropped = null; }

  private static Shape hook;

  static void install(Shape given) { hook = given; }
  static int hooked() { Shape given = hook; if (given != null) { return given.area(); } return 0; }

  static char lastOf(CharSequence text) { return text.charAt(text.length() - 1); }
  static int lengthOf(CharSequence text) { return text.length(); }

  static int walksUnknown(List<String> names) { int n = 0; for (String name : names) { n++; } return n; }
  int walksOneOfTwo() { int n = 0; for (String name : oneOfTwo) { n++; } return n; }
  int walksOneOfThree() { int n = 0; for (String name : oneOfThree) { n++; } return n; }
  static boolean indexesUnknown(List<String> names) { return names.get(names.size() - 1) == null; }
  boolean indexesOneOfThree() { return oneOfThree.get(oneOfThree.size() - 1) == null; }
}
