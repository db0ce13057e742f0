package oracle.models;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import oracle.probe.Fate;

/** A static method that tries a row of the table of models. Its name starts with that of the modelled method. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Case {
    /** The furthest that one of its objects gets. A run that shows anything else has missed its aim. */
    Fate value();

    /** The first JDK on which it runs. */
    int since() default 17;
}
