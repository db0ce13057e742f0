package office.sums;

public final class Tally {
  private Tally() {}

  public static long sum(int count) {
    long[] parts = new long[count];
    return parts[count - 1];
  }
}
