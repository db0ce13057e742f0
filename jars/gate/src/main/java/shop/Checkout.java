package shop;

/** Prices an order. This is the hot path: it runs for each line of each basket. */
public final class Checkout {
  private Checkout() {}

  public static long total(long unitCents, int count) {
    Line line = new Line(unitCents, count);
    return line.cents() - Discounts.on(line);
  }
}
