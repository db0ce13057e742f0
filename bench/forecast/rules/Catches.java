import java.time.DayOfWeek;

/** Exceptions that a method catches on its ordinary path, beside handlers that are only safety nets. */
public final class Catches {
  static final class Found extends RuntimeException {
    final int index;

    Found(int index) {
      super(null, null, false, false);
      this.index = index;
    }
  }

  private static final String[] WORDS = {"12", "MONDAY", "2020-01-02", "7"};
  private static final String[] NUMBERS = {"12", "7"};
  private static final int[] TABLE = new int[4];
  private static final Found NOTHING = new Found(-1);
  static String[] words = WORDS;
  static Object kept;

  private static int positive(int x) {
    if ((x & 3) == 0) {
      throw new IllegalArgumentException("zero");
    }
    return x;
  }

  private static int natural(int x) {
    if (x < 0) {
      throw new IllegalArgumentException("negative");
    }
    return x;
  }

  private static void search(int x, int depth) {
    if (depth == (x & 7)) {
      throw new Found(depth);
    }
    if (depth < 4) {
      search(x, depth + 1);
    }
  }

  public static long parsedOrDefault(int x) {
    try {
      return Integer.parseInt(words[x & 3]);
    } catch (NumberFormatException e) {
      return -1;
    }
  }

  public static long parsedUnderBroadHandler(int x) {
    try {
      return Integer.parseInt(words[x & 3]);
    } catch (Exception e) {
      return -1;
    }
  }

  public static long parsedLongOrDefault(int x) {
    try {
      return Long.parseLong(words[x & 3]);
    } catch (IllegalArgumentException e) {
      return -1;
    }
  }

  public static long constantOrDefault(int x) {
    try {
      return DayOfWeek.valueOf(words[x & 3]).ordinal();
    } catch (IllegalArgumentException e) {
      return -1;
    }
  }

  public static long dayOrDefault(int x) {
    try {
      return DayOfWeek.of(x & 15).ordinal();
    } catch (java.time.DateTimeException e) {
      return -1;
    }
  }

  public static long dayInRange(int x) {
    try {
      return DayOfWeek.of(1 + (x & 3)).ordinal();
    } catch (java.time.DateTimeException e) {
      return -1;
    }
  }

  public static long characterOrDefault(int x) {
    try {
      return "abc".charAt(x & 3);
    } catch (StringIndexOutOfBoundsException e) {
      return -1;
    }
  }

  public static long checkedByCallee(int x) {
    try {
      return positive(x);
    } catch (IllegalArgumentException e) {
      return -1;
    }
  }

  public static long otherClassCaught(int x) {
    try {
      return natural(x);
    } catch (IllegalStateException e) {
      return -1;
    }
  }

  public static long broadClassCaught(int x) {
    try {
      return natural(x);
    } catch (RuntimeException e) {
      return -1;
    }
  }

  public static long reported(int x) {
    try {
      return Integer.parseInt(NUMBERS[x & 1]);
    } catch (NumberFormatException e) {
      kept = e;
      return -1;
    }
  }

  public static long wrapped(int x) {
    try {
      return Integer.parseInt(NUMBERS[x & 1]);
    } catch (NumberFormatException e) {
      throw new IllegalStateException("not a number");
    }
  }

  public static long productOrDefault(int x) {
    try {
      return Math.multiplyExact(1L << 62, (long) (x & 3));
    } catch (ArithmeticException e) {
      return -1;
    }
  }

  public static long throughFinally(int x) {
    try {
      try {
        return Integer.parseInt(words[x & 3]);
      } finally {
        kept = null;
      }
    } catch (NumberFormatException e) {
      return -1;
    }
  }

  private static int parsedOrFound(String word) {
    try {
      return Integer.parseInt(word);
    } catch (NumberFormatException e) {
      throw NOTHING;
    }
  }

  public static long translated(int x) {
    try {
      return parsedOrFound(words[x & 3]);
    } catch (Found e) {
      return e.index;
    }
  }

  public static long thrownByTheJvm(int x) {
    try {
      return TABLE[x & 7];
    } catch (ArrayIndexOutOfBoundsException e) {
      return -1;
    }
  }

  public static long leavesRecursion(int x) {
    try {
      search(x, 0);
      return -1;
    } catch (Found found) {
      return found.index;
    }
  }
}
