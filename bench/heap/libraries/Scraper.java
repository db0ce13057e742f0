import java.util.function.IntToLongFunction;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** Parses a page with jsoup, picks its links and prices, edits it and prints it. */
public final class Scraper implements IntToLongFunction {
    private final String[] pages = new String[16];

    public Scraper() {
        for (int page = 0; page < pages.length; page++) {
            var html = new StringBuilder("<!doctype html><title>Shelf " + page + "</title><ul id=goods>");
            for (int item = 0; item < 3 + page % 3; item++) {
                html.append("<li class='item ").append(item % 2 == 0 ? "sale" : "new").append("'><a href='/goods/")
                        .append(page * 10 + item).append("'>Tea &amp; cups</a> <span class=price>")
                        .append(3 + item * page).append("</span>");
            }
            pages[page] = html.append("</ul><p>Open <b>daily</b>.").toString();
        }
    }

    @Override
    public long applyAsLong(int round) {
        Document page = Jsoup.parse(pages[round % pages.length]);
        long sum = page.title().length();
        for (Element item : page.select("ul#goods > li.sale")) {
            sum += Integer.parseInt(item.selectFirst("span.price").text());
            sum += item.selectFirst("a[href]").attr("href").length();
            item.addClass("seen");
        }
        return sum + page.body().html().length();
    }
}
