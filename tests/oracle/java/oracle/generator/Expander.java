package oracle.generator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import oracle.generator.Grammar.Choice;
import oracle.generator.Grammar.Rule;

/** Writes the source of one program, which depends on the grammar and the program's number alone. */
final class Expander {
    private static final Pattern MARK = Pattern.compile(Grammar.HOLE.pattern() + "(?:\\*(?<least>\\d)-(?<most>\\d))?"
            + "|\\+(?<declared>#?\\w+):(?<type>\\w+)(?<mutable>!)? ?|(?<alias>#\\w+)|~(?<depth>\\d) ?|(?<closure>\\^) ?");
    /** How often a hole takes a variable, where one fits and there is depth left for something else. */
    private static final double VARIABLE_SHARE = 0.5;
    /** Recent variables are preferred, so that values flow from one statement to the next. */
    private static final double RECENT_SHARE = 0.45;

    private record Variable(String name, String type, boolean isMutable) {}

    private final Grammar grammar;
    private final long number;
    private final Random random;
    private final Set<String> features = new HashSet<>();
    private final StringBuilder text = new StringBuilder();
    private List<Variable> scope = new ArrayList<>();
    private int names;

    Expander(Grammar grammar, long number) {
        this.grammar = grammar;
        this.number = number;
        random = new Random(new SplittableRandom(number).nextLong());
        grammar.features.forEach((feature, percent) -> {
            if (random.nextInt(100) < percent) {
                features.add(feature);
            }
        });
    }

    String source(String rule) {
        text.setLength(0);
        expand(rule, 1);
        return text.toString();
    }

    private void expand(String name, int depth) {
        Rule rule = grammar.rule(name);
        List<Variable> variables = variablesFor(name);
        if (!variables.isEmpty() && (rule.choices.isEmpty() || depth <= 0 || random.nextDouble() < VARIABLE_SHARE)) {
            text.append((rule.takesNewest ? variables.get(variables.size() - 1) : pickRecent(variables)).name());
            return;
        }
        List<Variable> outer = scope;
        if (!rule.declares) {
            scope = new ArrayList<>(outer);
        }
        fill(choose(rule, depth).template(), depth - 1);
        scope = outer;
    }

    private void fill(String template, int depth) {
        Map<String, String> aliases = new HashMap<>(Map.of("#package", "p" + number));
        Matcher mark = MARK.matcher(template);
        while (mark.find()) {
            mark.appendReplacement(text, "");
            if (mark.group("hole") != null) {
                for (int left = repeats(mark); left > 0; left--) {
                    expand(mark.group("hole"), depth);
                    text.append(left > 1 ? "\n" : "");
                }
            } else if (mark.group("declared") != null) {
                scope.add(new Variable(resolve(mark.group("declared"), aliases), mark.group("type"),
                        mark.group("mutable") != null));
            } else if (mark.group("alias") != null) {
                text.append(resolve(mark.group("alias"), aliases));
            } else if (mark.group("depth") != null) {
                depth = Integer.parseInt(mark.group("depth"));
            } else {
                scope.removeIf(Variable::isMutable);
            }
        }
        mark.appendTail(text);
    }

    private int repeats(Matcher mark) {
        return mark.group("least") == null ? 1
                : random.nextInt(Integer.parseInt(mark.group("least")), Integer.parseInt(mark.group("most")) + 1);
    }

    private String resolve(String name, Map<String, String> aliases) {
        return name.startsWith("#") ? aliases.computeIfAbsent(name, alias -> alias.substring(1) + names++) : name;
    }

    private List<Variable> variablesFor(String type) {
        List<Variable> found = new ArrayList<>();
        for (Variable variable : scope) {
            if (variable.type().equals(type) || type.equals("Object") && grammar.rule(variable.type()).isValue) {
                found.add(variable);
            }
        }
        return found;
    }

    private Variable pickRecent(List<Variable> variables) {
        int index = variables.size() - 1;
        while (random.nextDouble() > RECENT_SHARE) {
            index = Math.floorMod(index - 1, variables.size());
        }
        return variables.get(index);
    }

    private Choice choose(Rule rule, int depth) {
        boolean leavesOnly = depth <= 0 && rule.choices.stream().anyMatch(Choice::isLeaf);
        List<Choice> open = new ArrayList<>();
        int total = 0;
        for (Choice choice : rule.choices) {
            if (features.contains(choice.feature()) && (choice.isLeaf() || !leavesOnly) && canFill(choice)) {
                open.add(choice);
                total += choice.weight();
            }
        }
        if (open.isEmpty()) {
            throw new IllegalArgumentException("in program " + number + " no choice fits among " + rule.choices);
        }
        int ticket = random.nextInt(total);
        int index = 0;
        while ((ticket -= open.get(index).weight()) >= 0) {
            index++;
        }
        return open.get(index);
    }

    private boolean canFill(Choice choice) {
        for (String hole : choice.holes()) {
            if (grammar.rule(hole).choices.isEmpty() && variablesFor(hole).isEmpty()) {
                return false;
            }
        }
        return true;
    }
}
