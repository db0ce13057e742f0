package pricing;

import java.util.Map;

public final class Service {
  private final Parser parser = new Parser();
  private final Pricing pricing;

  public Service(Map<String, Long> cents) {
    pricing = new Pricing(cents);
  }

  public String handle(String text) {
    Request request = parser.parse(text);
    long total = pricing.quote(request);
    return String.format("customer %d pays %d cents in %s", request.customer(), total, request.currency());
  }
}
