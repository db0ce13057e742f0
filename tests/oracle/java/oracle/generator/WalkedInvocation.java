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
    /** Deeper than any captor or path that is worth a check, and a bound on the work of a runaway recursion. */
    private static final int CALLERS_TOLD = 8;

    private record Watched(Site site, Object object) {}

    private record MadeBelow(Site site, Object object, Site call) {}

    /** The invocation that made the latest call. Programs have one thread. */
    private static WalkedInvocation calling;

    private final WalkedInvocation caller = calling;
    private final Evidence evidence;
    private final List<MadeBelow> madeBelow = new ArrayList<>();
    private Site currentCall;
    private final List<Field> statics;
    private final List<Object> sharedOnEntry;
    private final List<Object> passedOnEntry;
    private final boolean argumentsAreUnshared;
    private final List<Watched> watched = new ArrayList<>();

    WalkedInvocation(List<Field> statics, Object[] arguments, Evidence evidence) {
        this.evidence = evidence;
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
        return true;
    }

    @Override
    protected void watch(Site site, Object object) {
        watched.add(new Watched(site, object));
        for (WalkedInvocation above : stack()) {
            if (above != this && !site.kind.equals("lock")) {
                above.madeBelow.add(new MadeBelow(site, object, above.currentCall));
            }
        }
    }

    @Override
    protected void calls(Site call) {
        calling = this;
        currentCall = call;
    }

    @Override
    protected void moves(Site operand, Object value) {
        Closure held = new Closure();
        held.addAll(List.of(value));
        for (WalkedInvocation invocation : stack()) {
            for (Watched made : invocation.watched) {
                if (held.contains(made.object())) {
                    evidence.sawMove(made.site(), operand, made.object() == value ? null : value.getClass());
                }
            }
        }
    }

    /** This invocation and the nearest above it. */
    private List<WalkedInvocation> stack() {
        List<WalkedInvocation> stack = new ArrayList<>();
        for (WalkedInvocation at = this; at != null && stack.size() <= CALLERS_TOLD; at = at.caller) {
            stack.add(at);
        }
        return stack;
    }

    static void startRun() {
        calling = null;
    }

    @Override
    protected void end(Object outcome) {
        calling = caller;
        if (watched.isEmpty() && madeBelow.isEmpty()) {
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
        watched.forEach(rest -> saw(rest.site(), Fate.NoEscape));
        for (MadeBelow made : madeBelow) {
            if (reached.contains(made.object())) {
                evidence.sawSurvive(made.site(), made.call());
            }
        }
    }

    private void saw(Site site, Fate fate) {
        site.saw(fate);
        if (!threw) {
            evidence.sawAtReturn(site, fate != Fate.NoEscape);
        }
    }

    private void settle(Closure reached, Fate fate) {
        watched.removeIf(candidate -> {
            boolean found = reached.contains(candidate.object());
            if (found) {
                saw(candidate.site(), fate);
            }
            return found;
        });
    }
}
