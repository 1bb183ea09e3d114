package io.github.planassert.internal.baseline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BaselineFormatTest {
  private static final String SMALL =
      "planassert baseline 1\nQuery\n  Shuffle by [a]\n    Scan t reads [a]\n";

  @Test
  void format1StaysReadable() throws IOException {
    String stored =
        new String(getClass().getResourceAsStream("/formats/1.plan").readAllBytes(), UTF_8);

    List<Step> queries = BaselineFormat.parse(stored).queries();
    assertThat(BaselineFormat.parse(stored).text()).isEqualTo(stored);
    assertThat(queries.get(0).tables()).containsExactly("countries", "orders");
    assertThat(queries.get(0).flatten())
        .anySatisfy(step -> assertThat(step.get(Fact.READS)).containsExactly("a, b", "amount"));
  }

  @Test
  void anyNameSurvivesWritingAndReading() {
    Random random = new Random(7);
    String alphabet = "a %2C,[]\n\r\t\\ é\u2028=<";
    for (int round = 0; round < 2000; round++) {
      String name =
          random
              .ints(1 + random.nextInt(6), 0, alphabet.length())
              .mapToObj(i -> alphabet.substring(i, i + 1))
              .collect(joining());
      Step scan =
          new Step(Kind.SCAN, null).withOne(Fact.NAME, name).with(Fact.READS, List.of(name, "b"));

      Step read =
          BaselineFormat.parse(
                  new Baseline(2, List.of(new Step(Kind.QUERY, null).add(List.of(scan)))).text())
              .queries()
              .get(0)
              .children()
              .get(0);

      assertThat(read.name()).isEqualTo(name);
      assertThat(read.get(Fact.READS)).containsExactly(name, "b");
    }
  }

  @Test
  void blankLinesAndTrailingSpacesDoNotCount() {
    assertThat(BaselineFormat.parse("\n" + SMALL.replace("\n", "  \n\n")).text()).isEqualTo(SMALL);
  }

  @Test
  void damageIsNamedWithItsLine() {
    Map.of(
            "",
            "line 1 should be",
            SMALL.replace("Query", "<<<<<<< HEAD\nQuery"),
            "line 2 holds a merge conflict marker",
            SMALL.replace("baseline 1", "baseline 4"),
            "newer format 4",
            SMALL.replace("Shuffle", "Shufle"),
            "line 3 is no operator",
            SMALL.replace("  Shuffle", "      Shuffle"),
            "line 3 is wrongly indented",
            SMALL.replace("reads [a]", "reads [a"),
            "line 4 has a list that is not closed",
            SMALL.replace("reads", "eats"),
            "unknown list \"eats\"",
            SMALL.replace("    Scan t reads [a]\n", ""),
            "cut short")
        .forEach(
            (text, problem) ->
                assertThatThrownBy(() -> BaselineFormat.parse(text))
                    .isInstanceOf(BaselineFormat.Unreadable.class)
                    .hasMessageContaining(problem));
  }

  @Test
  void fileNamesStayInsideTheFolderAndAreValidOnWindows() {
    assertThat(new BaselineName("a.B$C", "m", "../../x\\y:*?").path())
        .isEqualTo("a.B$C/m...%2F..%2Fx%5Cy%3A%2A%3F.plan");
    assertThat(new BaselineName("con.example.T", "nul", "").path())
        .isEqualTo("%63on.example.T/%6Eul.plan");
    assertThat(BaselineName.ofPath("%63on.example.T/%6Eul.a%2Fb.plan"))
        .contains(new BaselineName("con.example.T", "nul", "a/b"));
    String longName = new BaselineName("T", "m", "é".repeat(300)).path();
    assertThat(longName.getBytes(UTF_8)).hasSizeLessThan(255);
    assertThat(longName).isNotEqualTo(new BaselineName("T", "m", "é".repeat(301)).path());
  }

  @Test
  void aFileThatIsTooDeepOrTooLongIsRefused() {
    String deep =
        IntStream.rangeClosed(1, 1200)
            .mapToObj(depth -> "  ".repeat(depth) + "Sort\n")
            .collect(joining("", "planassert baseline 3\nQuery\n", ""));

    assertThatThrownBy(() -> BaselineFormat.parse(deep))
        .hasMessageContaining("deeper than the limit of 1000");
    assertThatThrownBy(() -> BaselineFormat.parse(SMALL + "Query\n  Scan t\n".repeat(10_000)))
        .hasMessageContaining("limit of 20000 lines");
    assertThatThrownBy(() -> BaselineFormat.parse(SMALL.replace("by [a]", "partitions [many]")))
        .hasMessageContaining("line 3 has \"many\"");
  }
}
