package shop.checkout;

import jescape.annotations.NoEscape;
import org.apache.commons.lang3.mutable.MutableLong;
import shop.discounts.Discounts;
import shop.model.Line;

public final class Checkout {
  private Checkout() {}

  public static long total(long unitCents, int count) {
    Line line = new Line(unitCents, count);
    return line.cents - Discounts.on(line);
  }

  /** The promise can be proven only with the library on the class path. */
  public static long withFee(long cents) {
    @NoEscape MutableLong sum = new MutableLong(cents);
    sum.add(30);
    return sum.longValue();
  }
}
