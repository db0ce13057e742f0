import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;

public class Hot {
  static final class Point {
    int x;
    int y;

    Point(int x, int y) {
      this.x = x;
      this.y = y;
    }

    synchronized int sum() {
      return x + y;
    }
  }

  static final class Stop extends Exception {
    Stop() {
      super(null, null, false, false);
    }
  }

  static class Wide {
    long value;
  }

  static final class Wider extends Wide {
    int more;
  }

  private static final List<ToIntFunction<Point>> THREE = List.of(p -> p.x, p -> p.y, p -> 0);
  private static final List<String> FILLED_LATER = new ArrayList<>();
  static Object kept;
  static boolean verbose;

  private final List<String> names = new ArrayList<>();
  private final Set<String> tags = new HashSet<>();
  private final Set<String> either = verbose ? new HashSet<>() : new TreeSet<>();
  private Point lazy;

  static int local(int n) { return new Point(n, 1).sum(); }
  static int escapes(int n) { Point p = new Point(n, 1); kept = p; return p.sum(); }
  static Point returned(int n) { return new Point(n, 2); }
  static int captures(int n) { return returned(n).x; }
  static int onlyBeforeThrow(int n) { Point p = new Point(n, 1); if (n < 0) { fail(p); } return p.x; }
  static void fail(Point p) { kept = p; throw new IllegalStateException("bad " + p.x); }
  static int asserts(int n) { assert (kept = new Point(n, n)) != null; return n; }
  static int indexed(int n) { int[] table = {1, 2, 3, n}; return table[n & 3]; }
  static int longArray(int n) { long[] words = new long[80]; words[79] = n; return (int) words[79]; }
  static int sized(int n) { int[] cells = new int[n]; cells[0] = n; return cells[0]; }
  static int merged(int n) { return (n > 0 ? new Point(n, 0) : new Point(0, n)).x; }
  static int carried(int n) { Point p = new Point(0, 0); while (n-- > 0) { p = new Point(p.y, n); } return p.x; }
  static int megamorphic(int n) { return THREE.get(n).applyAsInt(new Point(n, n)); }
  static int hashed(int n) { return new Point(n, n).hashCode(); }
  static int atomic(int n) { return new AtomicInteger(n).incrementAndGet(); }
  static int recursive(int n) { return walk(new Point(n, 0), n); }
  static int walk(Point p, int n) { return n == 0 ? p.x : walk(p, n - 1); }
  static int viaMedium(int n) { return medium(new Point(n, n)); }
  static int medium(Point p) { return p.x * 3 + p.y * 5 + p.x * p.y * 7 + (p.x ^ p.y) * 11 + (p.x & p.y); }
  static int seldom(int n) { return (n & 15) == 0 ? medium(new Point(n, n)) : 0; }
  static void thousandTimes() { for (int i = 0; i < 1000; i++) { kept = new Point(i, i); } }
  static void forEver() { while (true) { kept = new Point(1, 2); } }
  static void boxes(int n) { kept = n & 255; }
  static void boxesCached(int n) { kept = n & 127; }
  static int catches(int n) { try { return stopIf(n); } catch (Stop stop) { return -1; } }
  static int stopIf(int n) throws Stop { if (n == 3) { throw new Stop(); } return n; }

  static int unknown(ToIntFunction<Point> f) { return f.applyAsInt(new Point(1, 2)); }
  static void logs(int n) { if (verbose) { kept = "n is " + n; } }
  static void eitherWay(int n) { kept = verbose ? new Point(n, 0) : new Point(0, n); }
  static void fill(String name) { FILLED_LATER.add(name); }
  static void copiesFilled() { for (String name : FILLED_LATER) { kept = new Point(name.length(), 0); } }
  Point lazily() { if (lazy == null) { lazy = new Point(0, 0); } return lazy; }
  void remember(String name) { names.add(name); }
  int tagged() { int count = 0; for (String tag : tags) { count++; } return count; }
  int inEither() { int count = 0; for (String tag : either) { count++; } return count; }
  int letters() { int count = 0; for (String name : names) { count += name.length(); } return count; }
}
