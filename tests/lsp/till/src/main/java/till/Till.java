package till;

import jescape.annotations.NoEscape;

public final class Till {
  private static final Object LOCK = new Object();

  public static int sell(int cents, boolean verbose) {
    var sale = new Sale(cents);
    if (verbose) Journal.record(sale);
    return sale.cents;
  }

  public static int quote(int cents) {
    @NoEscape Sale draft = new Sale(cents);
    Journal.check(draft);
    return draft.cents;
  }

  /** Its parameters take two lines. */
  public static int spread(int days,
      int cents) {
    int[] shares = new int[days];
    shares[0] = cents;
    return shares[days - 1];
  }

  public static String receipt(int cents) {
    return String.format("Grüße 🧾 %d", cents);
  }
}
