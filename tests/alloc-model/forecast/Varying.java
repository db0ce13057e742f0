/** Methods whose bytes differ from call to call. */
public class Varying {
  static final class Made {}

  static Object kept;
  private int capacity;

  static void oneOrTwo(boolean both) { kept = new Made(); if (both) { kept = new Made(); } }
  static void shortArray(int length) { kept = new long[length & 7]; }
  static void anyArray(boolean unused, int length) { kept = new Made(); kept = new long[length]; }
  void ownArray() { kept = new long[capacity]; }
  static void loop(int unused, int turns) { for (int turn = 0; turn < turns; turn++) { kept = new Made(); } }
  static void recursion(int depth) { kept = new Made(); if (depth > 0) { recursion(depth - 1); } }
  static int countDown(int depth) { return depth > 0 ? countDown(depth - 1) : 0; }
  static void besideFreeRecursion(int depth) { kept = new Made(); countDown(depth); }
  static void besideUnknownCode(Runnable unknown) { kept = new Made(); unknown.run(); }
}
