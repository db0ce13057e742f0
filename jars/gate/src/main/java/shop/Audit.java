package shop;

final class Audit {
  static long discounts;

  private Audit() {}

  static void discounted(Line line) {
    discounts++;
  }
}
