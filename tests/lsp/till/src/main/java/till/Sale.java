package till;

final class Sale {
  final int cents;

  Sale(int cents) {
    this.cents = cents;
  }
}
