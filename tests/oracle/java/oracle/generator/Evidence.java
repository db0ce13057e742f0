package oracle.generator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import oracle.probe.Site;

/** What the runs showed beside each site's fate, against which extents, captors and steps are checked. */
final class Evidence {
    private record Survival(Site site, Site call) {}

    /** {@code holder} is null where the operand was the site's object itself. */
    private record Move(Site site, Site operand, Class<?> holder) {}

    /** For each site, its objects that were dead and alive when their invocation returned. */
    private final Map<Site, int[]> returns = new HashMap<>();
    private final Set<Survival> survivals = new HashSet<>();
    private final Set<Move> moves = new HashSet<>();

    void sawAtReturn(Site site, boolean alive) {
        returns.computeIfAbsent(site, key -> new int[2])[alive ? 1 : 0]++;
    }

    /** An object that was made under the call outlived the invocation that made the call. */
    void sawSurvive(Site site, Site call) {
        survivals.add(new Survival(site, call));
    }

    void sawMove(Site site, Site operand, Class<?> holder) {
        moves.add(new Move(site, operand, holder));
    }

    void write(Path folder) throws IOException {
        write(folder.resolve("returns.tsv"), returns.entrySet().stream()
                .map(entry -> entry.getKey().key() + "\t" + entry.getValue()[0] + "\t" + entry.getValue()[1]));
        write(folder.resolve("survivals.tsv"), survivals.stream().map(it -> it.site().key() + "\t" + it.call().key()));
        write(folder.resolve("moves.tsv"),
                moves.stream().map(it -> it.site().key() + "\t" + it.operand().key() + "\t" + nouns(it.holder())));
    }

    private static void write(Path file, Stream<String> rows) throws IOException {
        Files.write(file, rows.distinct().sorted().toList());
    }

    /** What a path may call a holder of this class. */
    private static String nouns(Class<?> holder) {
        if (holder == null) {
            return "itself";
        }
        List<String> nouns = new ArrayList<>(List.of("object"));
        if (holder.isArray() || holder.isHidden()) {
            nouns.add(holder.isArray() ? "array" : "lambda");
        }
        addSupertypes(holder, nouns);
        return String.join(" ", nouns);
    }

    private static void addSupertypes(Class<?> type, List<String> names) {
        if (!type.isHidden()) {
            names.add(type.getTypeName().substring(type.getTypeName().lastIndexOf('.') + 1));
        }
        if (type.getSuperclass() != null) {
            addSupertypes(type.getSuperclass(), names);
        }
        for (Class<?> implemented : type.getInterfaces()) {
            addSupertypes(implemented, names);
        }
    }
}
