package oracle.generator;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import oracle.probe.Fate;
import oracle.probe.Invocation;
import oracle.probe.Site;

/**
 * Judges by walking the heap as the method ends.
 *
 * <p>What the statics or the arguments reached on entry stays a root, since someone may still hold it. A verdict takes
 * the arguments as distinct and unshared, so a run in which they were not proves no more than ArgEscape.
 */
final class WalkedInvocation extends Invocation {
    private record Watched(Site site, Object object) {}

    private final List<Field> statics;
    private final List<Object> sharedOnEntry;
    private final List<Object> passedOnEntry;
    private final boolean argumentsAreUnshared;
    private final List<Watched> watched = new ArrayList<>();

    WalkedInvocation(List<Field> statics, Object[] arguments) {
        this.statics = statics;
        Closure entry = new Closure();
        entry.addAll(Closure.globalRoots(statics));
        int shared = entry.members().size();
        argumentsAreUnshared = entry.addAll(Arrays.asList(arguments));
        sharedOnEntry = entry.members().subList(0, shared);
        passedOnEntry = entry.members().subList(shared, entry.members().size());
    }

    @Override
    protected boolean samples(Site site) {
        return site.worst() != Fate.GlobalEscape;
    }

    @Override
    protected void watch(Site site, Object object) {
        watched.add(new Watched(site, object));
    }

    @Override
    protected void end(Object outcome) {
        if (watched.isEmpty()) {
            return;
        }
        Closure reached = new Closure();
        reached.addAll(Closure.globalRoots(statics));
        reached.addAll(sharedOnEntry);
        if (argumentsAreUnshared) {
            settle(reached, Fate.GlobalEscape);
        }
        reached.addAll(passedOnEntry);
        reached.addAll(Collections.singletonList(outcome));
        settle(reached, Fate.ArgEscape);
        watched.forEach(rest -> rest.site().saw(Fate.NoEscape));
    }

    private void settle(Closure reached, Fate fate) {
        watched.removeIf(candidate -> {
            boolean found = reached.contains(candidate.object());
            if (found) {
                candidate.site().saw(fate);
            }
            return found;
        });
    }
}
