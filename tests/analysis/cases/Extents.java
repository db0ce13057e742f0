package cases;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Ways round an escape that no run takes, each beside one that some run does. */
public final class Extents {
  static final class Box {
    Object held;
  }

  static Object sink;
  static boolean verbose;

  private static void keep(Object value) {
    sink = value;
  }

  private static void check(Box report, Object value, int amount) {
    if (amount < 0) {
      report.held = value;
      throw new IllegalArgumentException();
    }
  }

  static void checkedAndKept(int amount) {
    Box report = new Box();
    Object kept = new int[1]; // expect GlobalEscape int[] every-path
    Object dropped = new long[1]; // expect GlobalEscape long[] throw-only
    check(report, kept, amount);
    check(report, dropped, amount);
    keep(report);
    keep(kept);
  }

  private static void keepAndFail(Object value) {
    sink = value;
    throw new IllegalStateException();
  }

  private static void passOn(Object value) {
    keepAndFail(value);
  }

  static void failureIsCaught() {
    try {
      passOn(new int[1]); // expect GlobalEscape int[] every-path
    } catch (IllegalStateException caught) {
      verbose = true;
    }
  }

  static void failureIsPassedOn() {
    try {
      passOn(new int[1]); // expect GlobalEscape int[] throw-only
    } finally {
      verbose = true;
    }
  }

  static void throwIsNeverReached(int divisor) {
    try {
      sink = new int[1]; // expect GlobalEscape int[] every-path
      verbose = 1 / divisor > 0;
    } catch (ArithmeticException caught) {
      return;
    }
    throw new IllegalStateException();
  }

  static Map<String, Object> inMap(String key) {
    Map<String, Object> map = new HashMap<>();
    map.put(key, new int[1]); // expect ArgEscape int[] every-path
    return map;
  }

  static Set<Object> inSet() {
    Set<Object> set = new HashSet<>();
    set.add(new int[1]); // expect ArgEscape int[] every-path
    return set;
  }

  static Optional<Object> inOptional() {
    return Optional.ofNullable(new int[1]); // expect ArgEscape int[] every-path
  }

  private static void keepIfAny(Object value) {
    if (value != null) sink = value;
  }

  private static void keepIfVerbose(Object value) {
    if (value != null && verbose) sink = value;
  }

  private static void keepIfLarge(int size, Object value) {
    if (size > 9) sink = value;
  }

  static void branchesOfCallees(int size) {
    keepIfAny(new int[1]); // expect GlobalEscape int[] every-path
    keepIfVerbose(new int[1]); // expect GlobalEscape int[] some-paths
    keepIfLarge(10, new int[1]); // expect GlobalEscape int[] every-path
    keepIfLarge(size, new int[1]); // expect GlobalEscape int[] some-paths
  }

  static void eitherWay(boolean left) {
    Object value = new int[1]; // expect GlobalEscape int[] every-path
    if (left) sink = value;
    if (!left) keep(value);
  }

  static void twoReasons(boolean left, boolean right) {
    Object value = new int[1]; // expect GlobalEscape int[] some-paths branch=+1
    if (left) sink = value;
    if (right) keep(value);
  }

  static void madeOnlyWhenItIsKept(boolean wanted, Box box) {
    if (wanted) {
      Object value = new int[1]; // expect GlobalEscape int[] every-path
      if (wanted) sink = value;
    }
  }

  static void loops(int turns) {
    Object always = new int[1]; // expect GlobalEscape int[] every-path
    Object perhaps = new long[1]; // expect GlobalEscape long[] some-paths branch=+2
    for (int turn = 0; turn < 3; turn++) sink = always;
    for (int turn = 0; turn < turns; turn++) sink = perhaps;
  }

  static List<Object> gathered(int turns) {
    List<Object> all = new ArrayList<>();
    for (int turn = 0; turn < turns; turn++) all.add(new int[1]); // expect ArgEscape int[] every-path
    return all;
  }

  static void holderWasKeptBefore(boolean again, int size) {
    Box box = new Box();
    sink = box;
    if (size > 0) verbose = true;
    box.held = new int[1]; // expect GlobalEscape int[] every-path
    if (again) sink = box;
  }

  static void holderIsKeptSometimes(boolean wanted) {
    Box box = new Box();
    box.held = new int[1]; // expect GlobalEscape int[] some-paths branch=+1
    if (wanted) sink = box;
  }

  private static void fail() {
    throw new IllegalStateException();
  }

  static void otherSideFails(boolean bad) {
    Object value = new int[1]; // expect GlobalEscape int[] every-path
    if (bad) fail();
    else sink = value;
  }

  private static void keepInTheEnd(int turns, Object value) {
    if (turns == 0) sink = value;
    else keepInTheEnd(turns - 1, value);
  }

  static void recursion(int turns) {
    keepInTheEnd(turns, new int[1]); // expect GlobalEscape int[] every-path
  }

  static void onlyInAHandler(String text) {
    Object value = new int[1]; // expect GlobalEscape int[] some-paths
    try {
      Integer.parseInt(text);
    } catch (NumberFormatException caught) {
      sink = value;
    }
  }

  static int[] latest;

  static int[] freshOrPublished(boolean publishes) {
    if (!publishes) return new int[1];
    latest = new int[1];
    return latest;
  }

  static void someResultsAreOutAlready(boolean publishes, boolean fails) {
    int[] result = freshOrPublished(publishes); // expect GlobalEscape int[] every-path
    if (fails) {
      latest = result;
      throw new IllegalStateException();
    }
  }
}
