package io.github.planassert.plugins;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * A class-data archive of the classes that a module's tests load from jars. Each run lists what it
 * loads, and the next makes the archive from that. A JVM that cannot use it runs without it.
 */
public final class ClassArchive {
  /** The archive is made anew once the tests load this many classes that it lacks. */
  private static final int WORTH_ADDING = 1500;

  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final Path folder;
  private final Path java;
  private final List<Path> jars;

  /** The folder is one that nothing else uses, and the jars start the class path. */
  public ClassArchive(Path folder, Path java, List<Path> jars) {
    this.folder = folder;
    this.java = java;
    this.jars = jars;
  }

  /** Brings the archive up to date, and returns the flags for the next test JVMs. */
  public List<String> prepare(List<String> jvmFlags) throws IOException, InterruptedException {
    Files.createDirectories(folder);
    // A file lock keeps out other builds, and the monitor other threads of this one.
    synchronized (folder.toString().intern()) {
      try (FileChannel channel =
              FileChannel.open(
                  folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          FileLock unused = channel.lock()) {
        refresh(jvmFlags);
      }
    }
    List<String> flags =
        new ArrayList<>(List.of("-XX:DumpLoadedClassList=" + folder.resolve("%p.loaded")));
    if (Files.exists(archive())) {
      flags.addAll(
          List.of(
              "-XX:SharedArchiveFile=" + archive(),
              "-Xshare:auto",
              "-Xlog:cds*=off",
              "-XX:+UnlockDiagnosticVMOptions",
              "-XX:ArchiveRelocationMode=0"));
    }
    return flags;
  }

  private void refresh(List<String> jvmFlags) throws IOException, InterruptedException {
    Path list = folder.resolve("classes.list");
    Path stamp = folder.resolve("stamp");
    Set<String> all =
        new LinkedHashSet<>(Files.exists(list) ? Files.readAllLines(list, ISO_8859_1) : List.of());
    int known = all.size();
    List<Path> runs;
    try (Stream<Path> files = Files.list(folder)) {
      runs = files.filter(file -> file.toString().endsWith(".loaded")).toList();
    }
    for (Path run : runs) {
      all.addAll(entriesOf(Files.readString(run, ISO_8859_1)));
      Files.delete(run);
    }
    String state = stateOf(jvmFlags);
    boolean fresh = Files.exists(stamp) && Files.readString(stamp).equals(state);
    if (all.isEmpty() || (fresh && all.size() - known < WORTH_ADDING)) {
      return;
    }
    Files.deleteIfExists(archive());
    Files.write(list, all, ISO_8859_1);
    Set<String> unsafe = onlyVersioned();
    dump(all.stream().filter(entry -> !mentions(entry, unsafe)).toList(), jvmFlags, unsafe);
    // Also after a failure, which would only repeat itself.
    Files.writeString(stamp, state);
  }

  /**
   * Without the numbers of one run. The JVM cannot read back a name with spaces, as Kotlin's test
   * names make, nor a line that was cut short.
   */
  static List<String> entriesOf(String listing) {
    return listing
        .substring(0, listing.lastIndexOf('\n') + 1)
        .lines()
        .filter(line -> !line.startsWith("#"))
        // The JVM crashes if an agent, such as JaCoCo's, asks for the file of a class made of this.
        .filter(line -> !line.contains("[SPECIES_RESOLVE]"))
        .map(line -> line.replaceFirst(" id: \\d+$", ""))
        .filter(line -> line.startsWith("@") || !line.contains(" "))
        .filter(line -> line.chars().allMatch(character -> character < 128))
        .toList();
  }

  /**
   * The classes that a multi-release jar has only for newer Javas. For an agent, the JVM looks up
   * an archived class by its plain name, and crashes if that is absent.
   */
  private Set<String> onlyVersioned() throws IOException {
    Set<String> names = new HashSet<>();
    for (Path jar : jars) {
      try (ZipFile file = new ZipFile(jar.toFile())) {
        JarNames.onlyVersioned(file)
            .filter(name -> name.endsWith(".class"))
            .forEach(name -> names.add(name.replaceFirst("\\.class$", "")));
      }
    }
    return names;
  }

  private static boolean mentions(String line, Set<String> classes) {
    return Arrays.stream(line.replace('.', '/').split(" ", -1)).anyMatch(classes::contains);
  }

  private void dump(List<String> entries, List<String> jvmFlags, Set<String> unsafe)
      throws IOException, InterruptedException {
    Path list = Files.write(folder.resolve("dump.list"), entries, ISO_8859_1);
    Path log = folder.resolve("dump.log");
    Path draft = folder.resolve("draft.jsa");
    Files.deleteIfExists(draft);
    List<String> arguments = new ArrayList<>(layoutFlags(jvmFlags));
    arguments.addAll(
        List.of(
            "-Xshare:dump",
            "-Xlog:class+load",
            "-XX:SharedClassListFile=" + list,
            "-XX:SharedArchiveFile=" + draft,
            "-cp",
            ClassPathOrder.text(jars)));
    ProcessBuilder builder =
        new ProcessBuilder(
            java.toString(),
            "@"
                + Files.writeString(
                    folder.resolve("dump.args"), JvmFlags.asArgumentFile(arguments)));
    builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      if (process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)
          && process.exitValue() == 0
          && Files.exists(draft)
          // The JVM also archives what a listed class needs.
          && Files.readAllLines(log, ISO_8859_1).stream()
              .noneMatch(line -> line.contains(" source: ") && mentions(line, unsafe))) {
        Files.move(draft, archive(), StandardCopyOption.ATOMIC_MOVE);
      }
    } finally {
      process.destroyForcibly();
    }
  }

  /** An archive fits only a JVM that lays its objects out alike. */
  private static List<String> layoutFlags(List<String> jvmFlags) {
    return jvmFlags.stream()
        .filter(
            flag ->
                flag.matches(
                    "-XX:[+-]Use(Compressed\\w+|CompactObjectHeaders|ZGC)|-XX:ObjectAlignmentInBytes=\\d+"))
        .toList();
  }

  private String stateOf(List<String> jvmFlags) throws IOException {
    StringBuilder state = new StringBuilder(layoutFlags(jvmFlags).toString());
    for (Path file : Stream.concat(Stream.of(java.toRealPath()), jars.stream()).toList()) {
      state
          .append('\n')
          .append(file)
          .append(' ')
          .append(Files.size(file))
          .append(' ')
          .append(Files.getLastModifiedTime(file));
    }
    return state.toString();
  }

  private Path archive() {
    return folder.resolve("classes.jsa");
  }
}
