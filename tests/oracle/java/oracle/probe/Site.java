package oracle.probe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** An instruction whose objects are watched, and the worst that became of them. */
public final class Site {
    private static final String COLUMNS = "class\tmethod\tdescriptor\tbci\tkind\tsamples\tfate";
    private static final List<Site> ALL = new ArrayList<>();

    public final String owner;
    public final String method;
    final String descriptor;
    final int bci;
    /**
     * A kind of site in the JSON of a scan, or {@code lock}. In traced code also {@code invoke} for any call, the number
     * of an argument, or {@code value} for what is stored, returned or thrown.
     */
    public final String kind;
    /** For a call that may take a lock: the callee's name and descriptor. */
    final String callee;

    private int executions;
    private int samples;
    private Fate worst = Fate.NoEscape;

    Site(String owner, String method, String descriptor, int bci, String kind, String callee) {
        this.owner = owner;
        this.method = method;
        this.descriptor = descriptor;
        this.bci = bci;
        this.kind = kind;
        this.callee = callee;
    }

    /** Counts one more execution, and gives its number from 1. */
    public synchronized int countExecution() {
        return ++executions;
    }

    /** Its place and kind, in one word. */
    public String key() {
        return owner + "#" + method + descriptor + "@" + bci + ":" + kind;
    }

    public synchronized Fate worst() {
        return worst;
    }

    public synchronized void saw(Fate fate) {
        samples++;
        if (fate.compareTo(worst) > 0) {
            worst = fate;
        }
    }

    static synchronized int register(Site site) {
        ALL.add(site);
        return ALL.size() - 1;
    }

    static synchronized Site withId(int id) {
        return ALL.get(id);
    }

    public static synchronized List<Site> sampled() {
        return ALL.stream().filter(site -> site.samples > 0)
                .sorted(Comparator.<Site, String>comparing(site -> site.owner).thenComparing(site -> site.method)
                        .thenComparing(site -> site.descriptor).thenComparingInt(site -> site.bci))
                .toList();
    }

    /** Code that was instrumented before this call must not run after it. */
    public static synchronized void forgetAll() {
        ALL.clear();
    }

    public static void writeTable(Path file) throws IOException {
        List<String> rows = new ArrayList<>(List.of(COLUMNS));
        for (Site site : sampled()) {
            rows.add(String.join("\t", site.owner, site.method, site.descriptor, Integer.toString(site.bci), site.kind,
                    Integer.toString(site.samples), site.worst.name()));
        }
        Files.write(file, rows);
    }
}
