package io.github.planassert.internal.spark.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No compiler checks a name in a string, so {@code spark-names.txt} is held against both sides. */
class SparkNamesTest {
  /** A part of a class name, and a class that shows that its library is there. */
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "delta.", "delta.DeltaLog",
          "iceberg.", "org.apache.iceberg.Table",
          "hive.", "hive.HiveUtils",
          "kafka010.", "kafka010.KafkaSourceProvider");

  /** Those of Scala, Java, planassert itself and the JSON of event logs. */
  private static final Set<String> NOT_SPARKS =
      Set.of(
          "_1",
          "_2",
          "iterator",
          "isEmpty",
          "size",
          "longValue",
          "getCount",
          "counter",
          "update",
          "buckets",
          "toFillIn",
          "unknown",
          "logged",
          "broadcast",
          "ID",
          "Value",
          "accumulatorId",
          "SizedResult",
          "SizedRows");

  private static final Pattern CALL =
      Pattern.compile(
          "\\.(?:get|find|probe|run|list|strings|string|flag|number|field|has|is|module|create|findClass|requireClass)"
              + "\\(\\s*\"([\\w.$]+)\"|\\.isAny\\(([^)]*)\\)");

  private record Row(String from, String until, String type, List<String> members) {
    boolean applies() {
      String running = SparkVersion.text().substring(0, from.length());
      return running.compareTo(from) >= 0
          && (until.isEmpty() || running.compareTo(until) <= 0)
          && LIBRARIES.entrySet().stream()
              .filter(library -> type.contains(library.getKey()))
              .allMatch(library -> SparkObject.findClass(library.getValue()).isPresent());
    }
  }

  @Test
  void thisSparkHasEveryNameOfItsVersion() throws IOException {
    List<Row> rows = rows().stream().filter(Row::applies).toList();

    assertThat(rows)
        .hasSizeGreaterThan(300)
        .allSatisfy(
            row -> {
              Class<?> type = SparkObject.requireClass(row.type());
              assertThat(row.members())
                  .filteredOn(member -> Members.methods(type, member).isEmpty())
                  .allSatisfy(member -> assertThat(Members.field(type, member)).isNotNull());
            });
  }

  /** The tag keeps it from the matrix, which has only the jar. */
  @Test
  @Tag("slow")
  void everyNameInTheSourceIsListed() throws IOException {
    Set<String> listed = new HashSet<>(NOT_SPARKS);
    for (Row row : rows()) {
      listed.addAll(row.members());
      listed.add(lastPartOf(row.type()));
    }
    List<String> used = new ArrayList<>();
    try (Stream<Path> files =
        Files.walk(Path.of("src/main/java/io/github/planassert/internal/spark"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        CALL.matcher(Files.readString(file))
            .results()
            .flatMap(call -> Pattern.compile("\"([\\w.$]+)\"").matcher(call.group()).results())
            .map(name -> name.group(1).replaceFirst("\\$default\\$\\d+", ""))
            .filter(name -> !name.startsWith("spark."))
            .forEach(name -> used.add(listed.contains(name) ? name : lastPartOf(name)));
      }
    }

    assertThat(used).hasSizeGreaterThan(1000).filteredOn(name -> !listed.contains(name)).isEmpty();
  }

  private static String lastPartOf(String className) {
    return className.replaceFirst("\\$$", "").replaceFirst(".*[.$]", "");
  }

  private static List<Row> rows() throws IOException {
    try (InputStream table = SparkNamesTest.class.getResourceAsStream("/spark-names.txt")) {
      return new String(table.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> Arrays.asList(line.split(" +", -1)))
          .map(
              words ->
                  new Row(
                      words.get(0).split("-", -1)[0],
                      words.get(0).split("-", -1)[1],
                      words.get(1),
                      words.subList(2, words.size())))
          .toList();
    }
  }
}
