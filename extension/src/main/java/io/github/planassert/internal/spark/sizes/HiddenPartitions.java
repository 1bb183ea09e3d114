package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.IcebergFilters;
import io.github.planassert.internal.spark.formats.IcebergScans;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.Tables;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Lets Iceberg say which partitions by a transform, such as {@code days(at)}, a filter keeps. */
public final class HiddenPartitions {
  private static final String EXPRESSIONS = "org.apache.iceberg.expressions.";

  private final SparkObject table;
  private final SparkObject spec;
  private final List<String> names;

  private HiddenPartitions(SparkObject table) {
    this.table = table;
    spec = table.get("table").get("spec");
    names = namesOf(table);
  }

  /** Empty unless the leaf is a table of Iceberg's that has such partitions. */
  static Optional<HiddenPartitions> of(SparkObject leaf) {
    return Optional.of(Tables.sourceOf(leaf))
        .filter(
            table ->
                IcebergScans.isIcebergs(table)
                    && !namesOf(table).equals(Storage.partitionColumnsOf(leaf)))
        .map(HiddenPartitions::new);
  }

  /** What the parts of a partition's folder are called: each a column, or a transform. */
  public static List<String> namesOf(SparkObject table) {
    return table.list("partitioning").stream()
        .map(
            transform ->
                transform.string("name").equals("identity")
                    ? String.join(".", transform.list("references").get(0).strings("fieldNames"))
                    : transform.string("describe"))
        .toList();
  }

  /** The fields of a partition, with Spark's types. */
  public static StructField[] fieldsOf(SparkObject table) {
    return SparkObject.callStatic(
            table,
            "org.apache.iceberg.spark.SparkSchemaUtil",
            "convert",
            table.get("table").get("spec").get("partitionType"))
        .as(StructType.class)
        .fields();
  }

  /** Whether the column's own value is part of a partition's. */
  boolean hasValueOf(SparkObject column) {
    return names.contains(column.string("name"));
  }

  Function<String, Kept> matcher(List<SparkObject> terms) {
    SparkObject type = spec.get("partitionType");
    StructField[] fields = fieldsOf(table);
    List<Expression> casts =
        Arrays.stream(fields)
            .map(field -> PartitionFolders.cast(0, DataTypes.StringType, field.dataType()))
            .toList();
    List<SparkObject> mayMatch = evaluators("inclusive", terms);
    List<SparkObject> allMatch = evaluators("strict", terms);
    return folder -> {
      Map<String, Optional<String>> values = PartitionFolders.parse(folder);
      if (fields.length != names.size() || !values.keySet().containsAll(names)) {
        return Kept.UNKNOWN;
      }
      SparkObject partition =
          SparkObject.createBeside(table, "org.apache.iceberg.PartitionData", type);
      for (int i = 0; i < fields.length; i++) {
        Object value =
            PartitionFolders.value(
                casts.get(i), values.getOrDefault(names.get(i), Optional.empty()));
        if (value != null) {
          partition.run(
              "set",
              i,
              value instanceof UTF8String
                  ? value.toString()
                  : value instanceof Decimal number ? number.toJavaBigDecimal() : value);
        }
      }
      Predicate<SparkObject> holds =
          evaluator -> evaluator.get("eval", partition).as(Boolean.class);
      return !mayMatch.stream().allMatch(holds)
          ? Kept.NONE
          : allMatch.stream().allMatch(holds) ? Kept.ALL : Kept.SOME;
    };
  }

  private List<SparkObject> evaluators(String projection, List<SparkObject> terms) {
    SparkObject onPartitions =
        SparkObject.callStatic(table, EXPRESSIONS + "Projections", projection, spec, false);
    return terms.stream()
        .flatMap(term -> IcebergFilters.convert(table, term).stream())
        .map(
            filter ->
                SparkObject.createBeside(
                    table,
                    EXPRESSIONS + "Evaluator",
                    spec.get("partitionType"),
                    onPartitions.get("project", filter),
                    false))
        .toList();
  }
}
