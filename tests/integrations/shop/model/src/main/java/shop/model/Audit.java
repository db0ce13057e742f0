package shop.model;

public final class Audit {
  static long discounts;
  static Line last;

  private Audit() {}

  public static void discounted(Line line) {
    discounts++;
  }
}
