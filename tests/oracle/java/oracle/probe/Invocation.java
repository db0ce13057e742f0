package oracle.probe;

/** One run of an instrumented method. A subclass decides what became of the objects that the run made. */
public abstract class Invocation {
    /** Set while a sampled call is under way. */
    Moment callBegan;

    protected Invocation() {}

    /** Whether to watch the object of this execution of the site. */
    protected abstract boolean samples(Site site);

    protected abstract void watch(Site site, Object object);

    /** The method's locals are null by now. {@code outcome} is its result or exception, or null. */
    protected abstract void end(Object outcome);
}
