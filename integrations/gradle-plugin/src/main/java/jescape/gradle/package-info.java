/** The Gradle plugin: it describes the build's projects to {@link jescape.plugin.Goals}. */
package jescape.gradle;
