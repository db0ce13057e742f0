import java.util.Objects;
import java.util.Optional;

/** Loops of over three turns, which C2 unrolls only after escape analysis; and boxes that are live at a trap. */
public final class Unrolling {
  record Pair(Object first, Object second) {}

  private static final int[] TABLE = new int[4096];
  static String name = "abc";
  static double ratio = 1.5;
  static int[] prices = {1, 200, 3000};
  static int total;
  static Object kept;

  private static int sum(int... values) {
    int sum = 0;
    for (int value : values) {
      sum += value;
    }
    return sum;
  }

  private static int letters(Object... names) {
    int sum = 0;
    for (Object each : names) {
      sum += ((String) each).length();
    }
    return sum;
  }

  public static long threeLiveAtCheck(int x) {
    int[] values = {x, 1, 2};
    total += TABLE[x];
    return sum(values);
  }

  public static long fourLiveAtCheck(int x) {
    int[] values = {x, 1, 2, 3};
    total += TABLE[x];
    return sum(values);
  }

  public static long fourDeadAtCheck(int x) {
    return sum(x, 1, 2, 3) + TABLE[x];
  }

  public static long fourLiveAtSafeIndex(int x) {
    int[] values = {x, 1, 2, 3};
    total += TABLE[x & 63];
    return sum(values);
  }

  public static long fourLiveAtAllocation(int x) {
    int[] values = {x, 1, 2, 3};
    kept = new Object();
    return sum(values);
  }

  public static long fourFilledFromTable(int x) {
    int[] values = new int[4];
    for (int i = 0; i < 4; i++) {
      values[i] = TABLE[x + i];
    }
    return values[0] + values[3];
  }

  public static long threeCast(int x) {
    return letters(name, name, name);
  }

  public static long fourCast(int x) {
    return letters(name, name, name, name);
  }

  public static long hashOfOneDouble(int x) {
    return Objects.hash(ratio + x);
  }

  public static long hashOfThreeDoubles(int x) {
    return Objects.hash(ratio + x, ratio, ratio * 2);
  }

  public static long hashOfFiveDoubles(int x) {
    return Objects.hash(ratio + x, ratio, ratio * 2, ratio * 3, ratio * 4);
  }

  public static long pairOfBoxes(int x) {
    Pair pair = new Pair(ratio + x, ratio);
    return (long) ((Double) pair.first() + (Double) pair.second());
  }

  public static long pairOfOlderBoxes(int x) {
    Double first = ratio + x;
    Double second = ratio;
    Pair pair = new Pair(first, second);
    return (long) ((Double) pair.first() + (Double) pair.second());
  }

  public static long sometimesCachedAtCheck(int x) {
    Integer box = x;
    total += TABLE[x];
    return box;
  }

  public static long sometimesCachedHeldAtCheck(int x) {
    Optional<Integer> held = Optional.of(x);
    total += TABLE[x];
    return held.get();
  }

  public static long sometimesCachedDeadAtCheck(int x) {
    return Optional.of(x).get() + TABLE[x];
  }

  public static long neverCachedAtCheck(int x) {
    Integer box = (x & 1023) + 1000;
    total += TABLE[x];
    return box;
  }

  public static long carriedBoxAtCheck(int x) {
    Double sum = 0.0;
    for (int price : prices) {
      sum += price;
    }
    return sum.longValue();
  }

  public static long carriedBoxUnboxedFirst(int x) {
    Double sum = 0.0;
    for (int i = 0; i < (x & 63); i++) {
      sum += TABLE[i + x];
    }
    return sum.longValue();
  }

  public static long countsOutOfTheCache(int x) {
    Long sum = 0L;
    for (int i = 0; i < x; i++) {
      sum += i;
    }
    return sum;
  }

  public static long countsBeyondTheCache(int x) {
    Long sum = 1000L;
    for (int i = 0; i < x; i++) {
      sum += i;
    }
    return sum;
  }
}
