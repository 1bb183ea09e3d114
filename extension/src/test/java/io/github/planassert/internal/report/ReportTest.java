package io.github.planassert.internal.report;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.planassert.internal.baseline.BaselineFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final String HOSTILE =
      "x\"] <img src=x> @team #1 [a](http://b) *b* ``` \n::error::y";

  @TempDir Path folder;

  @Test
  void namesStayText() throws IOException {
    String table = HOSTILE.replace("[", "%5B").replace("]", "%5D").replace("\n", "%0A");
    publish("run", "m", changed(HOSTILE, "t", table));

    String report = Files.readString(folder.resolve("report.md"));
    String prose = report.substring(0, report.indexOf("```mermaid"));
    String picture =
        report.substring(prose.length() + "```mermaid".length(), report.indexOf("<details>"));
    assertThat(prose)
        .contains("\\<img src=x\\>", "@&#8203;team", "\\[a\\](http:&#8203;//b)", "\\*b\\*")
        .doesNotContain("\n::error");
    assertThat(picture).contains("Scan x#34;#93; #60;img").doesNotContain("<img", "@team");
    assertThat(report).contains("````diff");
  }

  @Test
  void staysUnderTheLimitWithRegressionsFirstAndSaysWhatItLeftOut() throws IOException {
    Stream<Entry> many =
        IntStream.range(0, 1000)
            .mapToObj(
                i ->
                    Entry.plain("Missing" + "x".repeat(90) + i, "a" + i, Entry.Status.MISSING, ""));
    publish(
        "run",
        "m",
        Stream.concat(many, Stream.of(changed("Worse", "t", "u"))).toArray(Entry[]::new));

    String report = Files.readString(folder.resolve("report.md"));
    assertThat(report)
        .hasSizeLessThan(60_000)
        .containsPattern("Left out\\*\\* for length: \\d+ baselines");
    assertThat(report.substring(report.indexOf("###"))).startsWith("### Worse");
    assertThat(baselines()).hasSize(1001);
  }

  @Test
  void mergesForksRerunsAndModulesAndDropsEarlierRuns() throws IOException {
    publish("earlier", "m", changed("Old", "t", "u"));
    IntStream.range(0, 8)
        .parallel()
        .forEach(fork -> publish("run", "m", changed("Fork" + fork, "t", "u")));
    publish("run", "m", Entry.plain("Fork0", "Fork0.plan", Entry.Status.UNCHANGED, ""));
    publish("run", "other module", changed("Fork1", "t", "u"));

    assertThat(baselines().findValuesAsText("test"))
        .hasSize(9)
        .doesNotContain("Old")
        .endsWith("Fork0");
    assertThat(folder.resolve("report.md"))
        .content()
        .contains("1 regression", "new scan of u (in 8 tests)", "9 baselines: 8 failed");
  }

  @Test
  void aLongLinesDiffShowsThePartThatDiffers() {
    String wide =
        "t reads [" + IntStream.range(100, 900).mapToObj(i -> "c" + i).collect(joining(", ")) + "]";

    assertThat(changed("Wide", wide.replace("c555, ", ""), wide).diff())
        .contains("c554, c555, c556", "c554, c556")
        .hasSizeLessThan(600);
  }

  private JsonNode baselines() throws IOException {
    return new ObjectMapper().readTree(folder.resolve("report.json").toFile()).get("baselines");
  }

  private void publish(String run, String module, Entry... entries) {
    ReportFiles.publish(
        folder,
        run,
        "accept",
        new ReportFiles.Fragment(module, List.of(entries), List.of(), null),
        () -> new ReportFiles.Survey(List.of(), List.of()));
  }

  private static Entry changed(String test, String before, String after) {
    String start = "planassert baseline 1\nQuery\n  Scan ";
    return Entry.compared(
        test,
        test + ".plan",
        Entry.Status.CHANGED,
        BaselineFormat.parse(start + before),
        BaselineFormat.parse(start + after));
  }
}
