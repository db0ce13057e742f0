package jescape.maven;

import java.io.File;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import org.apache.maven.execution.MavenExecutionRequest;

/** The command that starts Maven for the base, with the repositories, profiles and properties of this run. */
final class MavenCommand {
  private MavenCommand() {}

  static List<String> like(MavenExecutionRequest request) {
    String script = File.separatorChar == '\\' ? "mvn.cmd" : "mvn";
    List<String> words = new ArrayList<>(Arrays.asList(
        Paths.get(request.getSystemProperties().getProperty("maven.home"), "bin", script).toString(), "--batch-mode"));
    if (request.isOffline()) {
      words.add("--offline");
    }
    addFile(words, "--settings", request.getUserSettingsFile());
    addFile(words, "--global-settings", request.getGlobalSettingsFile());
    addFile(words, "--toolchains", request.getUserToolchainsFile());
    request.getActiveProfiles().forEach(profile -> words.add("-P" + profile));
    request.getInactiveProfiles().forEach(profile -> words.add("-P!" + profile));

    TreeMap<Object, Object> properties = new TreeMap<>(request.getUserProperties());
    // The base is built again when its command changes, and these do not bear on it.
    properties.keySet().removeAll(Arrays.asList("jescape.all", "jescape.hot", "jescape.revision"));
    properties.put("maven.repo.local", request.getLocalRepository().getBasedir());
    properties.put("jescape.skip", true);
    // Maven disowns a download whose repository the POM does not name, and the base may not name the plugin's.
    properties.put("aether.enhancedLocalRepository.trackingFilename", "_jescape.repositories");
    properties.forEach((name, value) -> words.add("-D" + name + "=" + value));
    return words;
  }

  private static void addFile(List<String> words, String option, File file) {
    if (file != null && file.isFile()) {
      words.addAll(Arrays.asList(option, file.getAbsolutePath()));
    }
  }
}
