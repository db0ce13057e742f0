import freemarker.template.Configuration;
import freemarker.template.Template;
import freemarker.template.TemplateException;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** Renders an invoice with FreeMarker. */
public final class Invoices implements IntToLongFunction {
    private static final String TEXT = """
            <#macro row item>${item.name?cap_first?right_pad(12)} ${item.count} x ${item.price?string["0.00"]}</#macro>
            Dear ${customer?trim},
            <#assign sum = 0>
            <#list items as item>
              ${item?counter}. <@row item/><#if item.count gt 2> (bulk)</#if>
              <#assign sum += item.count * item.price>
            </#list>
            Total: ${sum} ${note!"EUR"}
            """;
    private final Template template;

    public Invoices() throws IOException {
        var configuration = new Configuration(Configuration.VERSION_2_3_31);
        configuration.setLocale(Locale.US);
        template = new Template("invoice", TEXT, configuration);
    }

    @Override
    public long applyAsLong(int round) {
        List<Map<String, Object>> items = new ArrayList<>();
        for (int item = 0; item < 4; item++) {
            items.add(Map.of("name", "part " + item, "count", 1 + (round + item) % 4, "price", 2.5 * (item + 1)));
        }
        var out = new StringWriter();
        try {
            template.process(Map.of("customer", " Customer " + round % 100, "items", items), out);
        } catch (IOException | TemplateException e) {
            throw new IllegalStateException(e);
        }
        return out.toString().length();
    }
}
