package oracle.probe;

/** One run of an instrumented method. A subclass decides what became of the objects that the run made. */
public abstract class Invocation {
    /** Set while a sampled call is under way. */
    Moment callBegan;

    /** Set before {@link #end} if the outcome is an exception. */
    protected boolean threw;

    protected Invocation() {}

    /** The method is about to make this call. Only traced code says so. */
    protected void calls(Site call) {}

    /** The instruction is about to store, pass, return or throw this operand. Only traced code says so. */
    protected void moves(Site operand, Object value) {}

    /** Whether to watch the object of this execution of the site. */
    protected abstract boolean samples(Site site);

    protected abstract void watch(Site site, Object object);

    /** The method's locals are null by now. {@code outcome} is its result or exception, or null. */
    protected abstract void end(Object outcome);
}
