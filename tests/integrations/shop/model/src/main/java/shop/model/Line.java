package shop.model;

public final class Line {
  public final long cents;
  public final int count;

  public Line(long unitCents, int count) {
    this.cents = unitCents * count;
    this.count = count;
  }
}
