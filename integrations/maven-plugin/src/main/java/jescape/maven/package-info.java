/** The Maven plugin: it describes the reactor's modules to {@link jescape.plugin.Goals}. */
package jescape.maven;
