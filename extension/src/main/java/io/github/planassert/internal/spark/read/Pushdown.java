package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Format;
import io.github.planassert.internal.spark.formats.StandIn;
import io.github.planassert.plan.Filter;
import io.github.planassert.plan.PlannerSettings;
import io.github.planassert.plan.PlannerSettings.Feature;
import io.github.planassert.plan.Scan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What one kind of source did with a scan's filters and columns.
 *
 * @param refusal why the source takes no filter on a data column, or null if it does
 * @param read the schema that is taken from the data
 * @param dropped what makes the format drop a filter that Spark offered it, by column
 */
record Pushdown(
    String format,
    boolean readable,
    @Nullable String refusal,
    List<Term> pushed,
    List<Term> partition,
    StructType read,
    Scan.Layout layout,
    Map<String, String> dropped) {
  /** For a source that applies every filter that it takes. */
  Pushdown(
      String format,
      boolean readable,
      @Nullable String refusal,
      List<Term> pushed,
      List<Term> partition,
      StructType read,
      Scan.Layout layout) {
    this(format, readable, refusal, pushed, partition, read, layout, Map.of());
  }

  /** A filter, by the columns that it tests. */
  record Term(List<String> columns, Filter.Shape shape, boolean coarse) {

    Term(List<String> columns, Filter.Shape shape) {
      this(columns, shape, false);
    }

    boolean notNull() {
      return shape == Filter.Shape.NOT_NULL;
    }

    static Filter.Shape shapeOf(SparkObject condition) {
      List<SparkObject> operands = Trees.children(condition);
      if (condition.is("Or")) {
        return operands.stream()
                .map(Term::shapeOf)
                .allMatch(Set.of(Filter.Shape.ONE, Filter.Shape.LIST)::contains)
            ? Filter.Shape.LIST
            : Filter.Shape.OTHER;
      }
      boolean columnFirst = !operands.isEmpty() && !operands.get(0).flag("foldable");
      return switch (condition.type()) {
        case "IsNotNull" -> Filter.Shape.NOT_NULL;
        case "Not" ->
            operands.get(0).isAny("EqualTo", "EqualNullSafe", "In", "InSet")
                ? Filter.Shape.ALL_BUT
                : Filter.Shape.OTHER;
        case "EqualTo", "EqualNullSafe", "IsNull" -> Filter.Shape.ONE;
        case "In", "InSet" -> Filter.Shape.LIST;
        case "GreaterThan", "GreaterThanOrEqual" ->
            columnFirst ? Filter.Shape.AT_LEAST : Filter.Shape.AT_MOST;
        case "LessThan", "LessThanOrEqual" ->
            columnFirst ? Filter.Shape.AT_MOST : Filter.Shape.AT_LEAST;
        default -> Filter.Shape.OTHER;
      };
    }

    static Term ofExpression(SparkObject condition) {
      return new Term(
          Expressions.references(condition).stream().map(Expressions.Reference::path).toList(),
          shapeOf(condition),
          Trees.flatten(condition).stream().anyMatch(Term::isCoarse));
    }

    /** Whether it is a function that gives one value for many, as the year of a date is. */
    private static boolean isCoarse(SparkObject part) {
      return part.type()
              .matches(
                  "Year|Quarter|Month|WeekOfYear|WeekDay|DayOf.*|Trunc.*|Substring|Remainder|Pmod|IntegralDivide|Floor|Ceil|LastDay")
          || (part.is("DateFormatClass")
              && part.get("right").is("Literal")
              && !part.get("right").toString().matches("(?s)(?=.*y)(?=.*(d|D)).*"));
    }

    /** From a V1 source filter or a V2 predicate. */
    static Term ofSourceFilter(SparkObject filter) {
      if (filter.is("Filter")) {
        return new Term(
            filter.strings("references").stream()
                .map(column -> column.replace("`", ""))
                .distinct()
                .toList(),
            shapeOfSourceFilter(filter));
      }
      return new Term(
          filter.list("references").stream()
              .map(column -> String.join(".", column.strings("fieldNames")))
              .distinct()
              .toList(),
          shapeOfSourceFilter(filter));
    }

    private static Filter.Shape shapeOfSourceFilter(SparkObject filter) {
      return switch (filter.is("Filter") ? filter.type() : filter.string("name")) {
        case "IsNotNull", "IS_NOT_NULL" -> Filter.Shape.NOT_NULL;
        case "EqualTo", "EqualNullSafe", "=", "<=>" -> Filter.Shape.ONE;
        case "In", "IN" -> Filter.Shape.LIST;
        case "GreaterThan", "GreaterThanOrEqual", ">", ">=" -> Filter.Shape.AT_LEAST;
        case "LessThan", "LessThanOrEqual", "<", "<=" -> Filter.Shape.AT_MOST;
        case "<>" -> Filter.Shape.ALL_BUT;
        case "Not", "NOT" ->
            filter
                    .probe("child")
                    .map(Term::shapeOfSourceFilter)
                    .filter(Set.of(Filter.Shape.ONE, Filter.Shape.LIST)::contains)
                    .isPresent()
                ? Filter.Shape.ALL_BUT
                : Filter.Shape.OTHER;
        default -> Filter.Shape.OTHER;
      };
    }
  }

  static Pushdown of(SparkObject scan, PlannerSettings settings, SQLConf conf) {
    if (scan.is("FileSourceScanLike")) {
      return ofFiles(scan, settings, conf);
    }
    if (scan.is("RowDataSourceScanExec")) {
      return ofRows(scan);
    }
    if (scan.is("HiveTableScanExec")) {
      List<String> partitions =
          scan.get("relation").get("tableMeta").strings("partitionColumnNames");
      return new Pushdown(
          "hive",
          true,
          "Spark hands no filter to a Hive SerDe table",
          List.of(),
          staticTerms(scan.list("partitionPruningPred")),
          schemaOf(scan),
          new Scan.Layout(partitions, List.of(), 0, false));
    }
    return scan.is("DataSourceV2ScanExecBase")
        ? ConnectorPushdown.of(scan, settings, conf)
        : inMemory(schemaOf(scan));
  }

  /** Why a file format drops the filters that Spark lists as pushed; null if it applies them. */
  static @Nullable String refusalOf(String format, PlannerSettings settings) {
    Feature pushdown = Feature.pushdownOf(format).orElse(null);
    if (pushdown != null) {
      return settings.has(pushdown) ? null : pushdown.key() + " is false";
    }
    return List.of("text", "xml").contains(format)
        ? "the " + format + " reader applies no filter"
        : null;
  }

  static List<Term> staticTerms(List<SparkObject> conditions) {
    return conditions.stream()
        .filter(condition -> !condition.is("DynamicPruningExpression"))
        .map(Term::ofExpression)
        .toList();
  }

  static List<Term> sourceTerms(List<SparkObject> filters) {
    return filters.stream().map(Term::ofSourceFilter).toList();
  }

  private static Pushdown inMemory(StructType schema) {
    return new Pushdown(
        Scan.IN_MEMORY,
        true,
        "rows in memory have no reader to hand a filter to",
        List.of(),
        List.of(),
        schema,
        Scan.Layout.FLAT);
  }

  private static StructType schemaOf(SparkObject scan) {
    return scan.get("schema").as(StructType.class);
  }

  private static Pushdown ofFiles(SparkObject scan, PlannerSettings settings, SQLConf conf) {
    SparkObject relation = scan.get("relation");
    StandIn.Takes takes =
        StandIn.roleOf(relation).map(StandIn.Role::takes).orElse(StandIn.Takes.COLUMNS_AND_FILTERS);
    if (takes != StandIn.Takes.COLUMNS_AND_FILTERS) {
      return inMemory(
          (takes == StandIn.Takes.COLUMNS ? scan.get("requiredSchema") : relation.get("schema"))
              .as(StructType.class));
    }
    SparkObject fileFormat = relation.get("fileFormat");
    String format =
        fileFormat
            .probe("shortName")
            .map(SparkObject::toString)
            .orElse(fileFormat.type())
            .toLowerCase(Locale.ROOT);
    String refusal = refusalOf(format, settings);
    List<SparkObject> offered = new ArrayList<>();
    List<SparkObject> filters = scan.list("dataFilters");
    if (refusal == null && !filters.isEmpty()) {
      boolean nested =
          SparkObject.module("execution.datasources.DataSourceUtils")
              .get("supportNestedPredicatePushdown", relation)
              .as(Boolean.class);
      for (SparkObject filter : filters) {
        SparkObject.module("execution.datasources.DataSourceStrategy")
            .find("translateFilter", withSubqueriesAsValues(filter), nested)
            .ifPresent(offered::add);
      }
    }
    // A table format also skips files by its own statistics, which cover more types than Parquet's.
    String reader = Format.of(relation).map(Format::name).orElse(format);
    StructType read = scan.get("requiredSchema").as(StructType.class);
    List<Term> pushed = sourceTerms(FormatFilters.taken(reader, offered, read, conf));
    Map<String, String> dropped = new HashMap<>();
    sourceTerms(offered).stream()
        .filter(term -> !pushed.contains(term))
        .flatMap(term -> term.columns().stream())
        .forEach(column -> dropped.put(column, FormatFilters.culprit(reader, column, read, conf)));
    Optional<SparkObject> buckets = relation.find("bucketSpec");
    Scan.Layout layout =
        new Scan.Layout(
            List.of(relation.get("partitionSchema").as(StructType.class).fieldNames()),
            buckets.map(spec -> spec.strings("bucketColumnNames")).orElse(List.of()),
            buckets.map(spec -> (int) spec.number("numBuckets")).orElse(0),
            scan.flag("bucketedScan"));
    return new Pushdown(
        reader,
        refusal != null || Feature.pushdownOf(format).isPresent() || offered.isEmpty(),
        refusal,
        pushed,
        staticTerms(scan.list("partitionFilters")),
        read,
        layout,
        dropped);
  }

  /** Spark 4 pushes a comparison with a scalar subquery once that has run. */
  private static SparkObject withSubqueriesAsValues(SparkObject filter) {
    return filter.get(
        "transformUp",
        Scala.rewrite(
            part ->
                part.is("ScalarSubquery")
                    ? SparkObject.module("catalyst.expressions.Literal")
                        .get("default", part.get("dataType"))
                    : part));
  }

  private static Pushdown ofRows(SparkObject scan) {
    SparkObject relation = scan.get("relation");
    StructType read = scan.get("requiredSchema").as(StructType.class);
    if (relation.is("SizedRows")) {
      return inMemory(read);
    }
    List<Term> pushed =
        new ArrayList<>(sourceTerms(scan.get("pushedDownOperators").list("pushedPredicates")));
    Optional<Format> database = Format.of(relation);
    if (relation.isAny("PrunedFilteredScan", "CatalystScan")) {
      // The list of filters is what Spark offered; a database gets only those it can compile.
      pushed.addAll(sourceTerms(scan.list(database.isPresent() ? "handledFilters" : "filters")));
    }
    boolean prunes =
        database.isPresent() || relation.isAny("PrunedFilteredScan", "PrunedScan", "CatalystScan");
    return new Pushdown(
        database.map(Format::name).orElse(relation.type()),
        true,
        null,
        pushed,
        List.of(),
        prunes ? read : relation.get("schema").as(StructType.class),
        Scan.Layout.FLAT);
  }
}
