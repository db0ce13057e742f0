import java.util.function.LongUnaryOperator;

/** Objects that a handler uses, though it never runs. */
public final class Handlers {
  static final class Scope implements AutoCloseable {
    final int started;

    Scope(int started) {
      this.started = started;
    }

    @Override
    public void close() {
      elapsed += started;
    }

    int started() {
      return started;
    }
  }

  static final class Idle implements AutoCloseable {
    final int started;

    Idle(int started) {
      this.started = started;
    }

    @Override
    public void close() {}
  }

  static final class Timing implements AutoCloseable {
    final long started = System.nanoTime();

    @Override
    public void close() {
      long took = System.nanoTime() - started;
      elapsed += took;
      if (took > slowest) {
        slowest = took;
      }
    }
  }

  private static final LongUnaryOperator[] THREE = {v -> v + 1, v -> v ^ 2, v -> v - 3};
  private static final int[] TABLE = new int[16];
  static long elapsed;
  static long slowest;
  static Object kept = new IllegalStateException(); // Loads the class, as a larger program would.

  private static long realCall(int x) {
    return THREE[x % 3].applyAsLong(x);
  }

  private static long checked(int x) {
    if (x < 0) {
      throw new IllegalArgumentException();
    }
    return x;
  }

  public static long closedAfterRealCall(int x) {
    try (Scope scope = new Scope(x)) {
      return realCall(x);
    }
  }

  public static long timedRealCall(int x) {
    try (Timing timing = new Timing()) {
      return realCall(x);
    }
  }

  public static long timedInlinedCall(int x) {
    try (Timing timing = new Timing()) {
      return checked(x);
    }
  }

  public static long timedClock(int x) {
    try (Timing timing = new Timing()) {
      return System.nanoTime();
    }
  }

  public static long timedArrayAccess(int x) {
    try (Timing timing = new Timing()) {
      return TABLE[x & 15] / (x + 1);
    }
  }

  public static long timedAllocation(int x) {
    try (Timing timing = new Timing()) {
      kept = new int[2];
      return x;
    }
  }

  public static long timedInstance(int x) {
    try (Timing timing = new Timing()) {
      kept = new Object();
      return x;
    }
  }

  public static long timedTemporary(int x) {
    try (Timing timing = new Timing()) {
      return new Idle(x).started;
    }
  }

  public static long timedTemporaryArray(int x) {
    try (Timing timing = new Timing()) {
      return new int[] {x, 1}[0];
    }
  }

  public static long timedLock(int x) {
    try (Timing timing = new Timing()) {
      synchronized (TABLE) {
        return TABLE[x & 15];
      }
    }
  }

  public static long timedCopy(int x) {
    try (Timing timing = new Timing()) {
      System.arraycopy(TABLE, 0, TABLE, 1, x & 7);
      return x;
    }
  }

  public static long timedHash(int x) {
    try (Timing timing = new Timing()) {
      return TABLE.hashCode();
    }
  }

  public static long timedMath(int x) {
    try (Timing timing = new Timing()) {
      return (long) Math.log(x) + Math.addExact(x, 1);
    }
  }

  public static long timedText(int x) {
    try (Timing timing = new Timing()) {
      return "abcdefgh".charAt(x & 7) + "abcdefgh".indexOf(x & 127);
    }
  }

  public static long emptyClose(int x) {
    try (Idle idle = new Idle(x)) {
      return realCall(idle.started);
    }
  }

  public static long closedByHand(int x) {
    Timing timing = new Timing();
    long result = realCall(x);
    timing.close();
    return result;
  }

  public static long closedInFinally(int x) {
    Timing timing = new Timing();
    try {
      return realCall(x);
    } finally {
      timing.close();
    }
  }

  public static long smallCloseInFinally(int x) {
    Scope scope = new Scope(x);
    try {
      return realCall(x);
    } finally {
      scope.close();
    }
  }

  public static long fieldReadInFinally(int x) {
    Scope scope = new Scope(x);
    try {
      return realCall(x);
    } finally {
      elapsed += scope.started;
    }
  }

  public static long accessorInFinally(int x) {
    Scope scope = new Scope(x);
    try {
      return realCall(x);
    } finally {
      elapsed += scope.started();
    }
  }

  public static long keptByHandler(int x) {
    Scope scope = new Scope(x);
    try {
      return realCall(x) + scope.started;
    } catch (IllegalStateException e) {
      kept = scope;
      return -1;
    }
  }

  public static long printedByHandler(int x) {
    Scope scope = new Scope(x);
    try {
      return realCall(x) + scope.started;
    } catch (RuntimeException e) {
      throw new IllegalStateException("in " + scope, e);
    }
  }

  public static long keptBehindTestInHandler(int x) {
    Scope scope = new Scope(x);
    try {
      return realCall(x) + scope.started;
    } catch (RuntimeException e) {
      if (elapsed > 5) {
        kept = scope;
      }
      throw e;
    }
  }

  public static long closedBehindNullTest(int x) {
    try (Timing timing = timing()) {
      return realCall(x);
    }
  }

  private static Timing timing() {
    return new Timing();
  }

  public static long madeInsideTry(int x) {
    try {
      return realCall(new Scope(x).started);
    } catch (RuntimeException e) {
      kept = e;
      return -1;
    }
  }

  public static long keptByHandlerOfOtherClass(int x) {
    Scope scope = new Scope(x);
    try {
      return realCall(x) + scope.started;
    } catch (java.util.ConcurrentModificationException e) {
      kept = scope;
      return -1;
    }
  }

  private static long guarded(Timing timing, int x) {
    try (timing) {
      return realCall(x);
    }
  }

  public static long closedByCallee(int x) {
    return guarded(new Timing(), x);
  }
}
