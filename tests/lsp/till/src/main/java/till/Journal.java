package till;

final class Journal {
  static Sale last;

  static void record(Sale sale) {
    last = sale;
  }

  static void check(Sale sale) {
    if (sale.cents < 0) throw new IllegalArgumentException();
  }
}
