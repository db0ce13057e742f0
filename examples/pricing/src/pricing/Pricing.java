package pricing;

import java.util.Map;
import java.util.logging.Logger;

final class Pricing {
  private static final Logger LOG = Logger.getLogger("pricing");
  private final Map<String, Long> cents;

  Pricing(Map<String, Long> cents) {
    this.cents = cents;
  }

  long quote(Request request) {
    LOG.fine("pricing " + request);
    long total = 0;
    for (Request.Item item : request.items()) total += item.count() * cents.get(item.sku());
    return total >= 10_000 ? total - total / 20 : total;
  }
}
