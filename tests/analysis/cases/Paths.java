package cases;

import java.util.ArrayList;
import java.util.List;

/** Exceptions, and the paths on which an object escapes. */
public final class Paths {
  static final class Carrier extends RuntimeException {
    private static final long serialVersionUID = 1;
    final transient Object load;

    Carrier(Object load) {
      this.load = load;
    }
  }

  static Object sink;

  private static void fail(Object load) {
    throw new Carrier(load);
  }

  static void thrownByCallee() {
    fail(new int[1]); // expect ArgEscape int[] thrown throw-only
  }

  static void caught() {
    try {
      fail(new int[1]); // expect NoEscape int[]
    } catch (Carrier ignored) {
      sink = null;
    }
  }

  static void caughtByTheWrongHandler() {
    try {
      fail(new int[1]); // expect ArgEscape int[]
    } catch (IllegalStateException ignored) {
      sink = null;
    }
  }

  static void unpackedByHandler() {
    try {
      fail(new int[1]); // expect GlobalEscape int[]
    } catch (Carrier carrier) {
      sink = carrier.load;
    }
  }

  static void always(boolean left) {
    Object value = new int[1]; // expect GlobalEscape int[] every-path
    if (left) sink = value;
    else keep(value);
  }

  static void sometimes(boolean keep) {
    Object value = new int[1]; // expect GlobalEscape int[] some-paths branch=+1
    if (keep) {
      sink = value;
    }
  }

  static Object oneArm(boolean give) {
    Object value = new int[1]; // expect ArgEscape int[] some-paths branch=+1
    return give ? value : null;
  }

  private static void keep(Object value) {
    sink = value;
  }

  static void sometimesInCallee(int n) {
    keepLarge(n, new int[1]); // expect GlobalEscape int[] some-paths branch=+4
  }

  private static void keepLarge(int n, Object value) {
    if (n > 9) keep(value);
  }

  static int onlyBeforeAThrow(int n) {
    List<Object> list = new ArrayList<>(); // expect GlobalEscape ArrayList throw-only
    list.add(new int[1]); // expect GlobalEscape int[] throw-only
    if (n < 0) {
      sink = list;
      throw new IllegalArgumentException(); // expect ArgEscape IllegalArgumentException throw-only
    }
    return list.size();
  }
}
