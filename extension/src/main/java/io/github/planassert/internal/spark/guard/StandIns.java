package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.StandIn;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.snapshot.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Builds the tables with no files that take the place of inputs. */
final class StandIns {
  /** How a table is stored. */
  record Layout(List<String> partitions, Definition.@Nullable Buckets buckets) {
    static final Layout FLAT = new Layout(List.of(), null);

    static Layout of(SparkObject leaf) {
      Optional<SparkObject> buckets = Tables.sourceOf(leaf).probe("bucketSpec");
      return new Layout(
          Storage.partitionColumnsOf(leaf), buckets.map(Definition.Buckets::of).orElse(null));
    }
  }

  private final SparkSession session;
  private final SparkObject noFiles;

  StandIns(SparkSession session) {
    this.session = session;
    noFiles =
        SparkObject.create(
            "execution.datasources.InMemoryFileIndex",
            session,
            List.of(),
            Scala.map(Map.of()),
            Scala.none());
  }

  SparkSession session() {
    return session;
  }

  /** A plan with these columns that reads such a table, to which the function may give a size. */
  SparkObject of(
      List<SparkObject> columns,
      StandIn.Role role,
      Layout layout,
      UnaryOperator<SparkObject> resize) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<SparkObject> stored = new ArrayList<>();
    List<SparkObject> handedOn = new ArrayList<>();
    for (SparkObject column : columns) {
      // Spark finds a table's columns by their names, which a Dataset may have twice.
      boolean isUnique = names.add(column.string("name"));
      SparkObject own =
          isUnique
              ? column.get("withMetadata", Metadata.empty()).get("withNullability", true)
              : column(column.string("name") + " " + stored.size(), column.get("dataType"));
      stored.add(own);
      handedOn.add(
          isUnique
              ? own
              : SparkObject.create(
                  "catalyst.expressions.Alias",
                  own,
                  column.string("name"),
                  column.get("exprId"),
                  List.of(),
                  Scala.none(),
                  List.of()));
    }
    SparkObject table = resize.apply(relation(stored, role, layout));
    return names.size() == columns.size() ? table : project(handedOn, table);
  }

  /**
   * The same stand-in with all the columns of production's table, so that reading few of them is as
   * cheap as there.
   */
  SparkObject widened(SparkObject leaf, Definition.StoredTable table) {
    List<SparkObject> own = leaf.list("output");
    List<SparkObject> all = new ArrayList<>(own);
    for (StructField field : table.columns().fields()) {
      if (own.stream().noneMatch(column -> column.string("name").equalsIgnoreCase(field.name()))) {
        all.add(column(field.name(), field.dataType()));
      }
    }
    return project(
        own,
        relation(
            all,
            StandIn.roleOf(leaf.get("relation")).orElseThrow(),
            ProductionTables.layoutOf(table)));
  }

  static SparkObject project(List<SparkObject> columns, SparkObject rows) {
    return SparkObject.create("catalyst.plans.logical.Project", columns, rows);
  }

  private SparkObject relation(List<SparkObject> columns, StandIn.Role role, Layout layout) {
    Map<String, StructField> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    columns.forEach(
        column ->
            fields.put(
                column.string("name"),
                DataTypes.createStructField(
                    column.string("name"), column.get("dataType").as(DataType.class), true)));
    StructField[] partitions =
        layout.partitions().stream()
            .map(fields::remove)
            .filter(Objects::nonNull)
            .toArray(StructField[]::new);
    StructField[] data =
        columns.stream()
            .map(column -> fields.get(column.string("name")))
            .filter(Objects::nonNull)
            .toArray(StructField[]::new);
    Definition.Buckets buckets = layout.buckets();
    SparkObject spec =
        buckets == null || !buckets.by().stream().allMatch(fields::containsKey)
            ? null
            : SparkObject.create(
                "catalyst.catalog.BucketSpec", buckets.count(), buckets.by(), buckets.sortedBy());
    SparkObject files =
        SparkObject.create(
            "execution.datasources.HadoopFsRelation",
            noFiles,
            new StructType(partitions),
            new StructType(data),
            Scala.option(spec),
            new StandIn(role),
            Scala.map(Map.of()),
            session);
    return SparkObject.module("execution.datasources.LogicalRelation")
        .get("apply", files, false)
        .copy(Map.of("output", columns));
  }

  private static SparkObject column(String name, Object type) {
    return SparkObject.module("catalyst.types.DataTypeUtils")
        .get(
            "toAttribute",
            DataTypes.createStructField(name, SparkObject.of(type).as(DataType.class), true));
  }
}
