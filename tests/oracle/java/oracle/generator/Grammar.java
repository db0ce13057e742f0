package oracle.generator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rules of programs.grammar, whose opening comment gives the notation. */
final class Grammar {
    static final Pattern HOLE = Pattern.compile("\\$(?<hole>[A-Z]\\w*)");
    private static final Pattern FEATURE = Pattern.compile("feature (\\w+) (\\d+)%");
    private static final Pattern HEADER = Pattern.compile("(\\w+):( value| declares| newest)?");
    private static final Pattern CHOICE = Pattern.compile("  ([|.]) (\\d+) ?(.*)");

    /** {@code holes} leaves out those that the template's own variables can fill. */
    record Choice(String feature, int weight, boolean isLeaf, String template, List<String> holes) {}

    static final class Rule {
        final List<Choice> choices = new ArrayList<>();
        boolean isValue;
        boolean declares;
        boolean takesNewest;
    }

    /** The percentage of programs that have each feature. */
    final Map<String, Integer> features = new LinkedHashMap<>();
    private final Map<String, Rule> rules = new HashMap<>();

    Grammar(Path file) throws IOException {
        String feature = null;
        Rule rule = null;
        // A continuation line is folded into its choice.
        for (String line : Files.readString(file).replace("\n      ", "\0").split("\n")) {
            Matcher match;
            if ((match = FEATURE.matcher(line)).matches()) {
                feature = match.group(1);
                features.put(feature, Integer.valueOf(match.group(2)));
            } else if ((match = HEADER.matcher(line)).matches()) {
                rule = rules.computeIfAbsent(match.group(1), name -> new Rule());
                rule.isValue |= " value".equals(match.group(2));
                rule.declares |= " declares".equals(match.group(2));
                rule.takesNewest |= " newest".equals(match.group(2));
            } else if ((match = CHOICE.matcher(line)).matches()) {
                String template = match.group(3).replace('\0', '\n');
                List<String> holes = HOLE.matcher(template).results()
                        .filter(hole -> !template.substring(0, hole.start()).contains(":" + hole.group(1)))
                        .map(hole -> hole.group(1)).toList();
                rule.choices.add(new Choice(feature, Integer.parseInt(match.group(2)), match.group(1).equals("."),
                        template, holes));
            } else if (!line.isBlank() && !line.startsWith("//")) {
                throw new IOException(file + ": cannot read: " + line);
            }
        }
    }

    Rule rule(String name) {
        Rule rule = rules.get(name);
        if (rule == null) {
            throw new IllegalArgumentException("the grammar has no rule " + name);
        }
        return rule;
    }
}
