package jescape.maven;

import static java.util.stream.Collectors.toList;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jescape.plugin.BuildModule;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugins.annotations.Component;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.artifact.ArtifactProperties;
import org.eclipse.aether.graph.DependencyFilter;

/** A goal that needs the classes, sources, libraries and JDK of each module in the reactor. */
abstract class ReactorMojo extends AbstractMojo {
  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  MavenSession session;

  @Component
  private ProjectDependenciesResolver resolver;

  @Component
  private ToolchainManager toolchains;

  /** Describes the modules. {@code unfinished} are those that another thread may still be compiling. */
  final List<BuildModule> modules(List<MavenProject> unfinished) {
    List<BuildModule> modules = new ArrayList<>();
    for (MavenProject project : session.getProjects()) {
      if (!project.getPackaging().equals("pom")) {
        modules.add(describe(project, unfinished.contains(project)));
      }
    }
    return modules;
  }

  private BuildModule describe(MavenProject project, boolean isUnfinished) {
    BuildModule module = new BuildModule(project.getArtifactId())
        .classes(Arrays.asList(new File(project.getBuild().getOutputDirectory())))
        .sources(sourcesOf(project));
    if (isUnfinished) {
      return module.problem("it does not inherit the plugin, and is not built before the modules that do");
    }
    if (!project.hasLifecyclePhase("compile")) {
      return module.problem("this run has not compiled it; put `compile` before the goal");
    }
    module.jdk(jdkOf(project));
    try {
      return module.libraries(librariesOf(project));
    } catch (DependencyResolutionException cause) {
      return module.problem(cause.getMessage());
    }
  }

  /** The plugins of other languages keep their folders to themselves, so the usual ones are added. */
  private static List<File> sourcesOf(MavenProject project) {
    Stream<String> usual = Stream.of("src/main/kotlin", "src/main/scala", "src/main/groovy");
    return Stream.concat(project.getCompileSourceRoots().stream(), usual)
        .map(folder -> project.getBasedir().toPath().resolve(folder).toFile())
        .collect(toList());
  }

  private List<File> librariesOf(MavenProject project) throws DependencyResolutionException {
    DependencyFilter isMainCode = (node, parents) -> node.getDependency() != null
        && !node.getDependency().getScope().equals("test")
        && Boolean.parseBoolean(node.getArtifact().getProperty(ArtifactProperties.CONSTITUTES_BUILD_PATH, "true"));
    return resolver
        .resolve(new DefaultDependencyResolutionRequest(project, session.getRepositorySession())
            .setResolutionFilter(isMainCode))
        .getResolvedDependencies().stream()
        .map(dependency -> dependency.getArtifact().getFile())
        .collect(toList());
  }

  private File jdkOf(MavenProject project) {
    MavenSession ofProject = session.clone();
    ofProject.setCurrentProject(project);
    return Optional.ofNullable(toolchains.getToolchainFromBuildContext("jdk", ofProject))
        .map(toolchain -> toolchain.findTool("java"))
        .map(java -> new File(java).getParentFile().getParentFile())
        .orElse(new File(System.getProperty("java.home")));
  }
}
