package jescape.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Promises that an object is unreachable once the method that made it has returned.
 * {@code jescape check} and {@code jescape diff} fail unless they can prove it.
 *
 * <pre>{@code
 * @NoEscape Span span = new Span(from, to);
 * return new @NoEscape Span(from, to).length();
 * }</pre>
 *
 * <p>It counts on a local variable and on a {@code new}. Java allows no type annotation on {@code var}.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE_USE)
public @interface NoEscape {}
