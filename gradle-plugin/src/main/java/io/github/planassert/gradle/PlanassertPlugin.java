package io.github.planassert.gradle;

import io.github.planassert.plugins.JvmFlags;
import java.io.File;
import java.util.Collections;
import java.util.Locale;
import java.util.stream.Stream;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaBasePlugin;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.provider.ProviderFactory;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.logging.TestExceptionFormat;

/** Sets up every test task of a project for planassert, and adds the task {@code acceptPlans}. */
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
        .convention(
            project
                .getLayout()
                .getProjectDirectory()
                .dir(setting(project, "baselineDir").orElse("src/test/plans")));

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
                        FileCollection stated = task.getClasspath();
                        if (isFast(project, extension).get()) {
                          Preparation.putJarsFirst(task);
                        }
                        report.get().getParts().from(reportDirOf(task));
                        report.get().getClassPath().from(project.provider(stated::getFiles));
                      });
            });
    Provider<String> mode =
        accepting.zip(
            setting(project, "baselines").orElse("check"),
            (accept, stated) -> accept ? UPDATE : stated.strip().toLowerCase(Locale.ROOT));
    project
        .getTasks()
        .withType(Test.class)
        .configureEach(
            test -> {
              configure(test, extension, mode);
              test.finalizedBy(report);
            });
  }

  private static void configure(Test test, PlanassertExtension extension, Provider<String> mode) {
    Project project = test.getProject();
    Directory home = project.getLayout().getProjectDirectory();
    Provider<String> sizes = setting(project, "sizes").orElse(extension.getSizes()).orElse("");
    Provider<String> compareTo = setting(project, "compareTo").orElse("");
    TestSettings settings = project.getObjects().newInstance(TestSettings.class);
    settings.getMode().set(mode);
    settings
        .getSettings()
        .putAll(
            setting(project, "guard")
                .orElse(extension.getGuard())
                .orElse("")
                .zip(sizes, JvmFlags::guard));
    settings.getSettings().put("planassert.compareTo", compareTo);
    settings.getSettings().put("planassert.checkOnly", setting(project, "checkOnly").orElse(""));
    settings.getSettings().put("planassert.acceptCommand", acceptCommand(project));
    settings.getBaselineDir().set(extension.getBaselineDir());
    settings
        .getFiles()
        .from(
            extension.getBaselineDir(),
            compareTo.zip(
                sizes,
                (base, file) ->
                    Stream.of(base, file.replaceFirst("^file:", ""))
                        .filter(path -> !path.isBlank())
                        .map(home::file)
                        .collect(Storable.list())));
    settings.getReportDir().set(reportDirOf(test));
    settings
        .getOtherTests()
        .from(
            project.provider(
                () ->
                    project.getExtensions().getByType(SourceSetContainer.class).stream()
                        .filter(
                            sources ->
                                Collections.disjoint(
                                        sources.getOutput().getClassesDirs().getFiles(),
                                        test.getTestClassesDirs().getFiles())
                                    && !SourceSet.isMain(sources))
                        .flatMap(
                            sources ->
                                Stream.concat(
                                    sources.getAllSource().getSrcDirs().stream(),
                                    sources.getOutput().getClassesDirs().getFiles().stream()))
                        .collect(Storable.list())));
    test.getJvmArgumentProviders().add(settings);

    // A run that writes its own inputs says nothing about a later one.
    test.getOutputs().upToDateWhen(task -> !mode.get().equals(UPDATE));
    test.getOutputs().doNotCacheIf("it writes baselines", task -> mode.get().equals(UPDATE));
    test.getTestLogging().setExceptionFormat(TestExceptionFormat.FULL);

    Preparation preparation = project.getObjects().newInstance(Preparation.class);
    preparation.getFast().set(isFast(project, extension));
    preparation.getReportDir().set(reportDirOf(test));
    preparation
        .getArchiveDir()
        .set(project.getLayout().getBuildDirectory().dir("planassert-jvm/" + test.getName()));
    preparation
        .getWorkerJar()
        .set(
            new File(
                project.getGradle().getGradleUserHomeDir(),
                "caches/"
                    + project.getGradle().getGradleVersion()
                    + "/workerMain/gradle-worker.jar"));
    preparation.getRootDir().set(project.getRootDir());
    test.doFirst(preparation);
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

  private static Provider<Boolean> isFast(Project project, PlanassertExtension extension) {
    return setting(project, "fast").map(Boolean::parseBoolean).orElse(extension.getFast());
  }

  private static String acceptCommand(Project project) {
    return (new File(project.getRootDir(), "gradlew").isFile() ? "./gradlew" : "gradle")
        + " acceptPlans";
  }

  /** From -P, -D or the environment. */
  private static Provider<String> setting(Project project, String name) {
    ProviderFactory providers = project.getProviders();
    String key = "planassert." + name;
    return providers
        .gradleProperty(key)
        .orElse(providers.systemProperty(key))
        .orElse(providers.environmentVariable(key.replace('.', '_').toUpperCase(Locale.ROOT)))
        .filter(value -> !value.isBlank());
  }
}
