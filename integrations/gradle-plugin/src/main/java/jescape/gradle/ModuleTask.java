package jescape.gradle;

import jescape.plugin.BuildModule;
import org.gradle.api.DefaultTask;
import org.gradle.api.Project;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.compile.JavaCompile;

/** Builds one project's main code and describes it. Each project has one, since only it may resolve its class path. */
@UntrackedTask(because = ModuleTask.WHY_UNTRACKED)
public abstract class ModuleTask extends DefaultTask {
  static final String WHY_UNTRACKED = "It only writes down paths";

  private final String projectPath = getProject().getPath();

  /** The folders that the main source set is compiled to. */
  @Classpath
  public abstract ConfigurableFileCollection getClasses();

  /** What the main source set is compiled and run with. */
  @Classpath
  public abstract ConfigurableFileCollection getLibraries();

  /** The folders of its sources, in all languages. */
  @Internal
  public abstract ConfigurableFileCollection getSources();

  /** The JDK that compiles it. */
  @Internal
  public abstract DirectoryProperty getJdk();

  /** Why it cannot be judged. */
  @Internal
  public abstract Property<String> getProblem();

  /** Adds a task of this type to a project, whatever plugins the project turns out to have. */
  static <T extends ModuleTask> TaskProvider<T> register(Project project, String name, Class<T> type) {
    TaskProvider<T> provider = project.getTasks().register(name, type);
    project.getPluginManager().withPlugin("java-base", plugin -> provider.configure(task -> task.follow(project)));
    return provider;
  }

  final BuildModule module() {
    BuildModule module = new BuildModule(projectPath)
        .classes(getClasses().getFiles()).libraries(getLibraries().getFiles()).sources(getSources().getFiles());
    if (getJdk().isPresent()) {
      module.jdk(getJdk().get().getAsFile());
    }
    return getProblem().isPresent() ? module.problem(getProblem().get()) : module;
  }

  /** Android and Kotlin Multiplatform have the base plugin alone. Their code must not pass unseen. */
  final void follow(Project project) {
    getSources().setFrom("src");
    getProblem().set("it does not apply the `java` plugin, so its classes are not known");
    project.getPluginManager().withPlugin("java", plugin -> followMainSourceSet(project));
  }

  private void followMainSourceSet(Project project) {
    SourceSet main = project.getExtensions().getByType(SourceSetContainer.class).getByName("main");
    dependsOn(main.getClassesTaskName());
    getProblem().set((String) null);
    getClasses().from(main.getOutput().getClassesDirs());
    getLibraries().from(project.provider(() -> main.getRuntimeClasspath().plus(main.getCompileClasspath())));
    getSources().setFrom(
        main.getAllSource().getSourceDirectories().minus(main.getResources().getSourceDirectories()),
        main.getAllJava().getSourceDirectories(),
        main.getOutput().getGeneratedSourcesDirs());
    getJdk().set(project.getTasks().named(main.getCompileJavaTaskName(), JavaCompile.class)
        .flatMap(JavaCompile::getJavaCompiler).map(compiler -> compiler.getMetadata().getInstallationPath()));
  }
}
