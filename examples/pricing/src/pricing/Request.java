package pricing;

import java.util.List;

record Request(long customer, String currency, List<Item> items) {
  record Item(String sku, int count) {}
}
