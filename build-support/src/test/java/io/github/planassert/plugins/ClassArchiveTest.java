package io.github.planassert.plugins;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassArchiveTest {
  private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  @TempDir Path folder;

  @Test
  void aJarMovesAheadOnlyIfNoNameInItCollides() throws IOException {
    Path classes = Files.createDirectories(folder.resolve("classes"));
    Files.writeString(classes.resolve("log4j2.properties"), "");
    Path shadowed = jar("shadowed", "log4j2.properties", "a/B.class", "LICENSE");
    Path behindIt = jar("behind", "a/B.class");
    Path built = jar("built", "c/D.class");
    Path free = jar("free", "e/F.class", "LICENSE");
    Path twin = jar("twin", "e/F.class");

    assertThat(
            ClassPathOrder.of(
                List.of(classes, shadowed, behindIt, built, free, twin), built::equals))
        .isEqualTo(
            new ClassPathOrder(List.of(free, twin), List.of(classes, shadowed, behindIt, built)));
  }

  @Test
  void theUsersFlagsWin() {
    assertThat(JvmFlags.fast("-Xmx1g -XX:+UseG1GC -XX:TieredStopAtLevel=4"))
        .contains("-XX:MetaspaceSize=256m")
        .noneMatch(flag -> flag.contains("GC") || flag.contains("Tiered"));
    assertThat(JvmFlags.allowArchive("-Xshare:off")).isFalse();
  }

  @Test
  void isMadeFromTheLastRunAndAgainWhenAJarChanges() throws Exception {
    Path jar = folder.resolve("hello.jar");
    Manifest manifest = new Manifest();
    Map.of(
            "Manifest-Version",
            "1.0",
            "Multi-Release",
            "true",
            "Premain-Class",
            Hello.class.getName())
        .forEach(manifest.getMainAttributes()::putValue);
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      for (Class<?> type : List.of(Hello.class, OnlyForNewJavas.class)) {
        String entry = type.getName().replace('.', '/') + ".class";
        out.putNextEntry(new JarEntry((type == Hello.class ? "" : "META-INF/versions/9/") + entry));
        try (InputStream in = type.getResourceAsStream("/" + entry)) {
          in.transferTo(out);
        }
      }
    }

    assertThat(sourceOfHello(jar)).contains("file:");
    assertThat(sourceOfHello(jar)).contains("shared objects file");
    Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
    assertThat(sourceOfHello(jar)).contains("shared objects file");
    Path archive = folder.resolve("fast/classes.jsa");
    Files.delete(archive);
    Files.writeString(archive, "damaged");
    assertThat(sourceOfHello(jar)).contains("file:");
  }

  /**
   * An agent, under which both of these lines would crash a JVM whose archive had all their
   * classes.
   */
  public static final class Hello implements ClassFileTransformer {
    public static void premain(String options, Instrumentation jvm) {
      jvm.addTransformer(new Hello());
    }

    public static void main(String[] arguments) {
      System.out.println(new OnlyForNewJavas().hashCode());
      System.out.println(
          MethodHandles.insertArguments(
              MethodHandles.empty(
                  MethodType.methodType(void.class, int.class, long.class, float.class)),
              0,
              1,
              2L,
              3f));
    }
  }

  public static final class OnlyForNewJavas {}

  private String sourceOfHello(Path jar) throws Exception {
    List<String> flags =
        new ArrayList<>(
            new ClassArchive(folder.resolve("fast"), JAVA, List.of(jar)).prepare(List.of()));
    flags.addAll(
        List.of(
            "-Xlog:class+load", "-javaagent:" + jar, "-cp", jar.toString(), Hello.class.getName()));
    Process process =
        new ProcessBuilder(
                JAVA.toString(),
                "@" + Files.writeString(folder.resolve("args"), JvmFlags.asArgumentFile(flags)))
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).isZero();
    return output.lines().filter(line -> line.contains("Hello source")).findFirst().orElseThrow();
  }

  private Path jar(String name, String... entries) throws IOException {
    Path jar = folder.resolve(name + ".jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (String entry : entries) {
        out.putNextEntry(new JarEntry(entry));
      }
    }
    return jar;
  }
}
