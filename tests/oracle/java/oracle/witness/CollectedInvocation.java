package oracle.witness;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import oracle.probe.Fate;
import oracle.probe.Invocation;
import oracle.probe.Site;

/**
 * Judges by a full collection as the method ends, while its arguments and outcome are still held.
 *
 * <p>The collector knows every root, so this works on any program, but it cannot tell which root kept an object: a
 * survivor proves ArgEscape at most.
 */
final class CollectedInvocation extends Invocation {
    private static final int LAST_SAMPLE = 1024;
    private static final GarbageCollectorMXBean FULL_COLLECTOR = ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(collector -> collector.getName().equals("MarkSweepCompact")).findFirst().orElseThrow();

    /** A weak reference would be cleared while a finalizer could still reach the object. */
    private record Watched(Site site, PhantomReference<Object> object) {}

    private final Object[] arguments;
    private List<Watched> watched;

    CollectedInvocation(Object[] arguments) {
        this.arguments = arguments;
    }

    /**
     * Collections are slow, so only executions 1, 4, 16 and so on count. The first execution of a call does not: it may
     * return a constant that was linked just then.
     */
    @Override
    protected boolean samples(Site site) {
        int execution = site.countExecution();
        int rank = site.kind.equals("call") || site.kind.equals("box") ? execution - 1 : execution;
        return rank <= LAST_SAMPLE && Integer.bitCount(rank) == 1 && Integer.numberOfTrailingZeros(rank) % 2 == 0
                && site.worst() == Fate.NoEscape;
    }

    @Override
    protected void watch(Site site, Object object) {
        if (watched == null) {
            watched = new ArrayList<>();
        }
        watched.add(new Watched(site, new PhantomReference<>(object, null)));
    }

    @Override
    protected void end(Object outcome) {
        if (watched != null && collect()) {
            for (Watched sample : watched) {
                sample.site().saw(sample.object().refersTo(null) ? Fate.NoEscape : Fate.ArgEscape);
            }
        }
        Reference.reachabilityFence(outcome);
        Reference.reachabilityFence(arguments);
    }

    /** False if the JVM passed over the request. */
    private static synchronized boolean collect() {
        long collections = FULL_COLLECTOR.getCollectionCount();
        System.gc();
        return FULL_COLLECTOR.getCollectionCount() > collections;
    }
}
