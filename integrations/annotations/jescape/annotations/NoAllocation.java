package jescape.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Promises that a method, with all that it calls, allocates nothing once HotSpot's C2 has compiled it.
 * {@code jescape check} and {@code jescape diff} fail unless its forecast is {@code no}.
 *
 * <p>Paths that end in a throw are exempt. Methods that override this one do not inherit the promise.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface NoAllocation {
  /**
   * The methods that may allocate all the same, with all that they call and all that override them: a callback
   * that the caller supplies, or the refill of a buffer. Each is {@code name} or {@code Class#name}, in which
   * {@code *} stands for any characters.
   */
  String[] except() default {};
}
