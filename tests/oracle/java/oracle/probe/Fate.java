package oracle.probe;

/** How far an object was seen to get: a lower bound on the verdict of the same name. */
public enum Fate {
    NoEscape,
    ArgEscape,
    GlobalEscape,
}
