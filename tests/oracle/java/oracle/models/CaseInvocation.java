package oracle.models;

import java.lang.ref.PhantomReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import oracle.generator.Closure;
import oracle.probe.Fate;
import oracle.probe.Invocation;
import oracle.probe.Site;

/**
 * Judges a case by two full collections: one while its arguments and outcome are held, and one after they are dropped.
 * It also finds the objects that the string table holds, or that a parallel stream offered to other threads.
 */
final class CaseInvocation extends Invocation {
    private record Watched(Site site, PhantomReference<Object> object) {}

    private final List<Watched> watched = new ArrayList<>();
    private final List<Object> objects = new ArrayList<>();
    private final List<Object> offered = new ArrayList<>();
    private final boolean isWatched;

    CaseInvocation(boolean isWatched) {
        this.isWatched = isWatched;
    }

    /** The pool has no threads, so a task waits in its queue while the case's thread runs another. */
    void lookAtPool() {
        ForkJoinPool pool = ForkJoinPool.commonPool();
        if (pool.hasQueuedSubmissions()) {
            Closure reached = new Closure();
            reached.addAll(List.of(pool));
            offered.addAll(reached.members());
        }
    }

    @Override
    protected boolean samples(Site site) {
        return isWatched;
    }

    @Override
    protected void watch(Site site, Object object) {
        watched.add(new Watched(site, new PhantomReference<>(object, null)));
        objects.add(object);
    }

    @Override
    protected void end(Object outcome) {
        // What was stored in a task later could be seen by other threads too.
        Closure shared = new Closure();
        shared.addAll(offered);
        for (int i = 0; i < objects.size(); i++) {
            Object object = objects.get(i);
            boolean isShared = object instanceof String text && new String(text).intern() == text
                    || shared.contains(object);
            watched.get(i).site().saw(isShared ? Fate.GlobalEscape : Fate.NoEscape);
        }
        objects.clear();
        offered.clear();
    }

    /** Gives that fate to all that survives a collection. */
    void collect(Fate ofSurvivors) {
        System.gc();
        for (Watched sample : watched) {
            if (!sample.object().refersTo(null)) {
                sample.site().saw(ofSurvivors);
            }
        }
    }
}
