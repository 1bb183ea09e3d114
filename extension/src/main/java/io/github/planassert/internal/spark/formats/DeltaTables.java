package io.github.planassert.internal.spark.formats;

import static java.util.stream.Collectors.toMap;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads and makes Delta's generated columns, for which its SQL has no syntax. */
public final class DeltaTables {
  private static final String EXPRESSION = "delta.generationExpression";

  private DeltaTables() {}

  /** The SQL of the generated partition columns behind a V1 relation of Delta's, by their names. */
  public static Map<String, String> generatedIn(SparkObject relation) {
    SparkObject metadata = relation.get("location").get("metadata");
    List<String> partitions = metadata.strings("partitionColumns");
    return Arrays.stream(metadata.get("schema").as(StructType.class).fields())
        .filter(field -> partitions.contains(field.name()) && field.metadata().contains(EXPRESSION))
        .collect(toMap(StructField::name, field -> field.metadata().getString(EXPRESSION)));
  }

  /** Delta itself refuses an expression that calls anything but Spark's plain functions. */
  public static void create(
      SparkSession session,
      Identifier name,
      StructType schema,
      Map<String, String> generated,
      List<String> partitions,
      Map<String, String> properties) {
    StructType columns =
        new StructType(
            Arrays.stream(schema.fields())
                .map(
                    field ->
                        generated.containsKey(field.name())
                            ? new StructField(
                                field.name(),
                                field.dataType(),
                                true,
                                new MetadataBuilder()
                                    .putString(EXPRESSION, generated.get(field.name()))
                                    .build())
                            : field)
                .toArray(StructField[]::new));
    Map<String, String> all = new HashMap<>(properties);
    all.put("provider", "delta");
    Transform[] transforms =
        partitions.stream().map(Expressions::identity).toArray(Transform[]::new);

    Sessions.active(
        session,
        () ->
            Sessions.state(session)
                .get("catalogManager")
                .get("v2SessionCatalog")
                .get("createTable", name, columns, transforms, all));
  }
}
