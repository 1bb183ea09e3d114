package io.github.planassert.internal.spark.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.Partitions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizesFileTest {
  @ParameterizedTest
  @CsvSource({
    "2TB,2199023255552",
    "2 tb,2199023255552",
    "2TiB,2199023255552",
    "2t,2199023255552",
    "1.5GB,1610612736",
    "' 40kb ',40960",
    "17,17",
    "17B,17",
    "0,0"
  })
  void readsSizes(String text, long bytes) {
    assertThat(parse("{'tables': {'t': {'size': '" + text + "'}}}"))
        .singleElement()
        .extracting(DeclaredSize::bytes)
        .isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      {'tables': {'t': {'size': 1,}}}                   | s.json, line 1, column
      {'tables': {'t': {'size': 1}}} {}                 | not valid JSON
      {'tables': {'t': {'size': 1}, 't': {'size': 2}}}  | Duplicate field
      ~~                                                | the top level: must be a JSON object
      {'table': {}}                                     | unknown key "table". The keys are tables
      {'tables': {}}                                    | names no table
      {'tables': []}                                    | at tables: must be a JSON object
      {'tables': {'t': {'sise': 1}}}                    | at tables.t: has the unknown key "sise". The keys are size, rows
      {'tables': {'t': {'rows': 1}}}                    | needs a "size"
      {'tables': {'t': {'size': -1}}}                   | tables.t.size: is -1
      {'tables': {'t': {'size': '-1GB'}}}               | tables.t.size: "-1GB" is negative
      {'tables': {'t': {'size': '1,5GB'}}}              | "1,5GB" is ambiguous
          {'tables': {'t': {'size': '1.000 MB'}}}           | "1.000 MB" is ambiguous
          {'tables': {'t': {'size': 'large'}}}              | is not a size. Write a number of bytes
          {'format': 4, 'shelves': {}}                      | newer format 4
          {'tables': {'t': {'size': 1, 'analyzed': 'yes'}}} | must be true or false
          {'tables': {'t': {'size': 1, 'partitions': 0}}}   | tables.t.partitions: is 0
          {'tables': {'t': {'size': 1, 'partitions': {'1': 1}}}} | named as its folder
          {'tables': {'t': {'size': 1}}, 'settings': {'spark.master': 'yarn'}} | "spark.master"
      {'tables': {'t': {'size': '9999999PB'}}}          | too large
      {'tables': {'t': {'size': 1, 'rows': 1.5}}}       | tables.t.rows: is 1.5
      {'tables': {'t': {'size': 1, 'rows': 1e99}}}      | tables.t.rows
      {'tables': {'t': {'size': 1, 'columns': {'c': {'min': []}}}}}  | tables.t.columns.c.min
      {'tables': {'t': {'size': 1, 'columns': {'c': {'uniq': 1}}}}}  | The keys are distinct, nulls
      """)
  void refusesWithFilePlaceAndForm(String json, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse(json))
        .withMessageStartingWith("s.json")
        .withMessageContaining(message);
  }

  @Test
  void theFirstFormatStaysReadableAndIsWrittenBackWhole() {
    List<DeclaredSize> sizes =
        parse(
            "{'tables': {'orders': {'size': '2TB', 'rows': 9e9, 'columns': {'country': {'distinct': 200, 'nulls': 0, 'min': 1, 'max': '200', 'avgLength': 4, 'maxLength': 5}}}, 'bare': {'size': 7}}}");

    assertThat(sizes)
        .containsExactly(
            new DeclaredSize(
                "orders",
                2L << 40,
                9_000_000_000L,
                Map.of("country", new DeclaredSize.ColumnStatistics(200L, 0L, "1", "200", 4L, 5L)),
                null,
                Partitions.UNSTATED),
            DeclaredSize.of("bare", 7));
    assertThat(parse(SnapshotText.print(Snapshot.of(3, sizes, List.of(), Map.of()))))
        .containsExactlyInAnyOrderElementsOf(sizes);
  }

  private static List<DeclaredSize> parse(String json) {
    return SizesFile.parse("s.json", json.replace('\'', '"')).sizes();
  }

  @Test
  void aFileThatIsTooDeepOrTooLargeIsRefused() {
    assertThatThrownBy(() -> SizesFile.parse("deep.json", "[".repeat(100_000)))
        .hasMessageContaining("deep.json is nested deeper than the limit");
    assertThatThrownBy(() -> SizesFile.parse("large.json", "[" + "{},".repeat(500_000) + "{}]"))
        .hasMessageContaining("large.json is past the limit");
  }
}
