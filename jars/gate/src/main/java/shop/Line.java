package shop;

final class Line {
  final long unitCents;
  final int count;

  Line(long unitCents, int count) {
    this.unitCents = unitCents;
    this.count = count;
  }

  long cents() {
    return unitCents * count;
  }
}
