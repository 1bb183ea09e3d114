package io.github.planassert.gradle;

import io.github.planassert.plugins.SettingsFile;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaBasePlugin;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.logging.TestExceptionFormat;
import org.gradle.language.jvm.tasks.ProcessResources;

/**
 * Sets up every test task of a project for planassert, and adds the tasks {@code acceptPlans} and
 * {@code planSizes}.
 */
public final class PlanassertPlugin implements Plugin<Project> {
  private static final String UPDATE = "update";

  @Override
  public void apply(Project project) {
    project.getPluginManager().apply(JavaBasePlugin.class);
    PlanassertExtension extension =
        project.getExtensions().create("planassert", PlanassertExtension.class);
    extension.getFast().convention(true);
    extension
        .getBaselineDir()
        .convention(project.getLayout().getProjectDirectory().dir("src/test/plans"));
    addSettingsResource(project, extension);
    addSizesTask(project, extension);

    project
        .getTasks()
        .register(
            "acceptPlans",
            task -> {
              task.setGroup("verification");
              task.setDescription("Runs the tests, and writes the baselines of their Spark plans.");
              task.dependsOn(project.getTasks().withType(Test.class));
            });
    TaskProvider<MergeReports> report =
        project
            .getTasks()
            .register(
                "planReport",
                MergeReports.class,
                task -> {
                  task.getReportDir()
                      .set(project.getLayout().getBuildDirectory().dir("planassert"));
                  task.getAcceptCommand().set(acceptCommand(project));
                  task.mustRunAfter(project.getTasks().withType(Test.class));
                });
    Property<Boolean> accepting = project.getObjects().property(Boolean.class).convention(false);
    project
        .getGradle()
        .getTaskGraph()
        .whenReady(
            graph -> {
              accepting.set(graph.hasTask(project.absoluteProjectPath("acceptPlans")));
              project.getTasks().withType(Test.class).stream()
                  .filter(graph::hasTask)
                  .forEach(
                      task -> {
                        FileCollection classPath = task.getClasspath();
                        report.get().getParts().from(reportDirOf(task));
                        report.get().getClassPath().from(project.provider(classPath::getFiles));
                      });
            });
    project
        .getTasks()
        .withType(Test.class)
        .configureEach(
            test -> {
              configure(test, extension, accepting);
              test.finalizedBy(report);
            });
  }

  /**
   * Only the sources that a test task runs get it, so that it is in no jar that the build ships.
   */
  private static void addSettingsResource(Project project, PlanassertExtension extension) {
    Directory home = project.getLayout().getProjectDirectory();
    TaskProvider<WriteSettings> write =
        project.getTasks().register("planSettings", WriteSettings.class);
    write.configure(
        task -> {
          task.getFolder().set(project.getLayout().getBuildDirectory().dir("planassert-settings"));
          MapProperty<String, String> settings = task.getSettings();
          settings.put("guard", extension.getGuard().orElse(""));
          settings.put("sizes", extension.getSizes().orElse(""));
          settings.put("failOn", extension.getFailOn().orElse(""));
          settings.put("tolerance", extension.getTolerance().orElse(""));
          settings.put("fast", extension.getFast().map(String::valueOf));
          settings.put("acceptCommand", acceptCommand(project));
          settings.put("baselineDir", extension.getBaselineDir().map(plans -> wayTo(plans, home)));
        });
    SourceSetContainer sourceSets = project.getExtensions().getByType(SourceSetContainer.class);
    sourceSets.configureEach(
        sources ->
            project
                .getTasks()
                .named(sources.getProcessResourcesTaskName(), ProcessResources.class)
                .configure(
                    resources ->
                        resources.from(
                            (Callable<Object>)
                                () -> isTested(project, sources) ? write : List.of())));
  }

  private static void addSizesTask(Project project, PlanassertExtension extension) {
    project
        .getTasks()
        .register(
            "planSizes",
            SizesFromLogs.class,
            task -> {
              task.setGroup("verification");
              task.setDescription(
                  "Adds what Spark's event logs show of production to the sizes file.");
              task.getSizes().convention(extension.getSizes());
              task.getModule().set(project.getLayout().getProjectDirectory());
              task.getStart().set(project.getGradle().getStartParameter().getCurrentDir());
              project
                  .getTasks()
                  .withType(Test.class)
                  .forEach(
                      test -> task.getClassPath().from(test.getClasspath().filter(File::isFile)));
            });
  }

  private static boolean isTested(Project project, SourceSet sources) {
    return !SourceSet.isMain(sources)
        && project.getTasks().withType(Test.class).stream()
            .anyMatch(test -> StatedSettings.runs(test, sources));
  }

  private static String wayTo(Directory folder, Directory home) {
    Path from = home.getAsFile().toPath();
    Path to = folder.getAsFile().toPath();
    return (to.startsWith(from) ? from.relativize(to) : to)
        .toString()
        .replace(File.separatorChar, '/');
  }

  private static void configure(
      Test test, PlanassertExtension extension, Provider<Boolean> accepting) {
    Project project = test.getProject();
    Directory home = project.getLayout().getProjectDirectory();
    StatedSettings stated = new StatedSettings(test);
    Provider<String> mode =
        accepting.zip(
            stated.get("baselines").filter(value -> !value.isEmpty()).orElse("check"),
            (accept, value) -> accept ? UPDATE : value.toLowerCase(Locale.ROOT));
    Provider<String> guard = stated.get("guard").orElse(extension.getGuard());
    Provider<String> sizes = stated.get("sizes").orElse(extension.getSizes());
    Provider<String> compareTo = stated.get("compareTo").orElse("");
    Provider<Boolean> fast =
        stated.get("fast").map(Boolean::parseBoolean).orElse(extension.getFast());
    Provider<Directory> baselineDir =
        home.dir(stated.get("baselineDir").filter(value -> !value.isEmpty()))
            .orElse(extension.getBaselineDir());

    TestSettings settings = project.getObjects().newInstance(TestSettings.class);
    settings.getMode().set(mode);
    MapProperty<String, String> values = settings.getSettings();
    values.putAll(ifPresent("guard", guard));
    values.putAll(ifPresent("sizes", sizes));
    values.putAll(ifPresent("failOn", stated.get("failOn").orElse(extension.getFailOn())));
    values.putAll(ifPresent("tolerance", stated.get("tolerance").orElse(extension.getTolerance())));
    values.put(SettingsFile.PREFIX + "compareTo", compareTo);
    values.put(SettingsFile.PREFIX + "fast", fast.map(String::valueOf));
    values.put(SettingsFile.PREFIX + "checkOnly", stated.get("checkOnly").orElse(""));
    values.put(
        SettingsFile.PREFIX + "acceptCommand",
        stated.get("acceptCommand").orElse(acceptCommand(project)));
    settings.getBaselineDir().set(baselineDir);
    settings
        .getFiles()
        .from(
            baselineDir,
            compareTo.zip(
                sizes.orElse(""),
                (base, file) ->
                    Stream.of(base, file.replaceFirst("^file:", ""))
                        .filter(path -> !path.isBlank())
                        .map(home::file)
                        .collect(Storable.list())));
    settings.getReportDir().set(reportDirOf(test));
    settings.getOtherTests().from(project.provider(() -> otherTests(test)));
    test.getJvmArgumentProviders().add(settings);

    // A run that writes its own inputs says nothing about a later one.
    Provider<String> modeInForce = settings.getMode();
    test.getOutputs().upToDateWhen(task -> !modeInForce.get().equals(UPDATE));
    test.getOutputs().doNotCacheIf("it writes baselines", task -> modeInForce.get().equals(UPDATE));
    test.getTestLogging().setExceptionFormat(TestExceptionFormat.FULL);

    Preparation preparation = project.getObjects().newInstance(Preparation.class);
    preparation.getGuard().set(guard.orElse(""));
    preparation.getFast().set(fast);
    preparation.getReportDir().set(reportDirOf(test));
    test.doFirst(preparation);
  }

  /** An empty value would override the one in {@code junit-platform.properties}. */
  private static Provider<Map<String, String>> ifPresent(String name, Provider<String> setting) {
    return setting
        .<Map<String, String>>map(value -> new TreeMap<>(Map.of(SettingsFile.PREFIX + name, value)))
        .orElse(new TreeMap<>());
  }

  private static List<File> otherTests(Test test) {
    return StatedSettings.sourceSetsOf(test.getProject())
        .filter(sources -> !StatedSettings.runs(test, sources) && !SourceSet.isMain(sources))
        .flatMap(
            sources ->
                Stream.concat(
                    sources.getAllSource().getSrcDirs().stream(),
                    sources.getOutput().getClassesDirs().getFiles().stream()))
        .collect(Storable.list());
  }

  /**
   * Each task has a folder of its own, since Gradle caches no task whose output another writes to.
   */
  private static Provider<Directory> reportDirOf(Test test) {
    return test.getProject()
        .getLayout()
        .getBuildDirectory()
        .dir("planassert-parts/" + test.getName());
  }

  private static String acceptCommand(Project project) {
    return (new File(project.getRootDir(), "gradlew").isFile() ? "./gradlew" : "gradle")
        + " acceptPlans";
  }
}
