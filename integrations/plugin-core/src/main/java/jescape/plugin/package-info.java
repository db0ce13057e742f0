/**
 * What the Maven and Gradle plugins share. A plugin describes each {@link jescape.plugin.BuildModule} of its build,
 * and {@link jescape.plugin.Goals} hands them to the executable. This is no API for other programs.
 */
package jescape.plugin;
