package io.github.planassert.internal.spark.formats;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.Table;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads what a table that was made from a sizes file says it lacks of production's. */
public final class TableGaps {
  /** The table property that lists it. */
  public static final String KEY = "planassert.unknown";

  private TableGaps() {}

  public static String print(Set<Gap.Kind> kinds) {
    return kinds.stream().sorted().map(Gap.Kind::word).collect(joining("-"));
  }

  /** For a leaf of an analyzed plan. */
  public static Set<Gap.Kind> of(SparkObject leaf) {
    SparkObject source = Tables.sourceOf(leaf);
    Optional<String> words;
    if (leaf.is("DataSourceV2Relation")) {
      words =
          Format.of(source)
              .map(unused -> source.get("properties").as(Map.class).get(KEY))
              .map(Object::toString);
    } else if (source.is("HadoopFsRelation") && Format.of(source).isPresent()) {
      words = Format.of(source).map(format -> format.propertiesOf(source).get(KEY));
    } else {
      words =
          Stream.of("catalogTable", "tableMeta")
              .flatMap(entry -> leaf.probe(entry).stream())
              .findFirst()
              .flatMap(entry -> entry.get("properties").find("get", KEY))
              .map(SparkObject::toString);
    }
    return words
        .map(
            text ->
                Arrays.stream(Gap.Kind.values())
                    .filter(kind -> text.contains(kind.word()))
                    .collect(toSet()))
        .orElse(Set.of());
  }

  public static Gap explain(Table table, Gap.Kind kind) {
    String name = table.name();
    return new Gap(
        kind,
        table.fullName(),
        switch (kind) {
          case COLUMNS -> name + " may have more columns than the event logs show";
          case PARTITIONS ->
              "the sizes file does not say all about how " + name + " is partitioned";
          case LAYOUT ->
              "the test cannot reproduce how the rows of " + name + " are bucketed or sorted";
          case FORMAT, SETTING ->
              "the test cannot make the format of " + name + ", and has Parquet in its place";
        },
        remedy(name, kind));
  }

  public static String remedy(String table, Gap.Kind kind) {
    return "creating "
        + table
        + " in a setup script as production has it, after DROP TABLE"
        + (kind == Gap.Kind.FORMAT
            ? ""
            : "; or complete its entry in the sizes file, and remove \""
                + kind.word()
                + "\" from its \"unknown\"");
  }
}
