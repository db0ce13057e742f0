package shop;

final class Discounts {
  private Discounts() {}

  static long on(Line line) {
    if (line.count < 10) {
      return 0;
    }
    Audit.discounted(line);
    return line.cents() / 20;
  }
}
