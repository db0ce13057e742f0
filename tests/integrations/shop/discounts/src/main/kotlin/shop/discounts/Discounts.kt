package shop.discounts

import shop.model.Audit
import shop.model.Line

object Discounts {
  @JvmStatic
  fun on(line: Line): Long {
    if (line.count < 10) return 0
    Audit.discounted(line)
    return line.cents / 20
  }
}
