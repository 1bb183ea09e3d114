package io.github.planassert.plugins;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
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
  void whatWouldCrashTheJvmUnderAnAgentIsNotArchived() throws IOException {
    Path multiRelease = jar("multi", "META-INF/versions/9/a/B.class");
    Path behindIt = jar("behind", "a/B.class");
    Path modular = jar("modular", "c/D.class", "META-INF/versions/9/module-info.class");

    assertThat(ClassPathOrder.of(List.of(multiRelease, behindIt, modular), jar -> false).ahead())
        .containsExactly(modular);
    assertThat(ClassArchive.entriesOf("a/B id: 1\n@lambda-form-invoker [SPECIES_RESOLVE] c.D\n"))
        .containsExactly("a/B");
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
    String entry = Hello.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        InputStream in = Hello.class.getResourceAsStream("/" + entry)) {
      out.putNextEntry(new JarEntry(entry));
      in.transferTo(out);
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

  public static final class Hello {
    public static void main(String[] arguments) {}
  }

  private String sourceOfHello(Path jar) throws Exception {
    List<String> flags =
        new ArrayList<>(
            new ClassArchive(folder.resolve("fast"), JAVA, List.of(jar)).prepare(List.of()));
    flags.addAll(List.of("-Xlog:class+load", "-cp", jar.toString(), Hello.class.getName()));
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
