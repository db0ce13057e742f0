package textbook;

/** The cases by which escape analysis is usually taught. */
public final class Cases {
  private static Point lastSeen;
  private Point origin;

  /** The object is dead when the method returns. */
  public static int local(int x, int y) {
    Point point = new Point(x, y);
    return point.x * point.y;
  }

  /** The caller gets the buffer, so its locks must stay. */
  public static StringBuffer returnsBuffer(String first, String second) {
    StringBuffer sb = new StringBuffer();
    sb.append(first);
    sb.append(second);
    return sb;
  }

  /** The caller gets a copy of the text, so the buffer and its locks can go. */
  public static String returnsText(String first, String second) {
    StringBuffer sb = new StringBuffer();
    sb.append(first);
    sb.append(second);
    return sb.toString();
  }

  public void storesInField(int x, int y) {
    origin = new Point(x, y);
  }

  public static void storesInStatic(int x, int y) {
    lastSeen = new Point(x, y);
  }

  /** The object is both kept and returned. */
  public Point lazyGetter() {
    if (origin == null) {
      origin = new Point(0, 0);
    }
    return origin;
  }

  /** No other thread can ever wait for this lock. */
  public static int locksLocal(int value) {
    Object lock = new Object();
    synchronized (lock) {
      return value + 1;
    }
  }

  /** Each point dies in its own round. */
  public static int sumsInLoop(int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      Point point = new Point(i, i + 1);
      sum += point.x + point.y;
    }
    return sum;
  }

  /** Nothing escapes here either, but the sum lives from one round to the next, and C2 keeps it on the heap. */
  public static int carriesThroughLoop(int count) {
    Point sum = new Point(0, 0);
    for (int i = 0; i < count; i++) {
      sum = sum.plus(new Point(i, 1));
    }
    return sum.x + sum.y;
  }
}
