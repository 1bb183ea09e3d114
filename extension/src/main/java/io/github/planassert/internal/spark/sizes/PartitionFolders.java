package io.github.planassert.internal.spark.sizes;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.Tables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Spells a partition as Spark names its folder, such as {@code day=1/region=eu}. */
public final class PartitionFolders {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final SparkObject NAMES =
      SparkObject.module("catalyst.catalog.ExternalCatalogUtils");

  private static final Pattern IN_PATH = Pattern.compile("/((?:[^/=]++=[^/]*+/?)++)[^/=]*+$");

  private PartitionFolders() {}

  public static String print(List<String> columns, IntFunction<Optional<String>> values) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                NAMES
                    .get("getPartitionPathString", columns.get(i), values.apply(i).orElse(""))
                    .toString())
        .collect(joining("/"));
  }

  /** One value of a row as Spark casts it to text; empty for a null. */
  public static Optional<String> text(InternalRow row, int position, DataType type) {
    return Optional.ofNullable(cast(position, type, DataTypes.StringType).eval(row))
        .map(Object::toString);
  }

  /** Casts one field of a row. What does not fit the type becomes null. */
  static Expression cast(int position, DataType from, DataType to) {
    return SparkObject.create(
            "catalyst.expressions.Cast",
            SparkObject.create("catalyst.expressions.BoundReference", position, from, true),
            to,
            Scala.option(SQLConf.get().sessionLocalTimeZone()),
            SparkObject.module("catalyst.expressions.EvalMode").get("LEGACY"))
        .as(Expression.class);
  }

  /** A folder's text as Spark holds the value, by a cast of the first field. */
  static @Nullable Object value(Expression cast, Optional<String> text) {
    return cast.eval(
        new GenericInternalRow(new Object[] {UTF8String.fromString(text.orElse(null))}));
  }

  /** The partition folders that the paths of a relation on files name. */
  public static Set<String> readBy(SparkObject leaf) {
    return in(Tables.rootsOf(leaf));
  }

  public static Set<String> in(List<String> paths) {
    return paths.stream()
        .map(IN_PATH::matcher)
        .filter(Matcher::find)
        .map(found -> found.group(1).replaceFirst("/$", ""))
        .collect(toSet());
  }

  /** The values by column, in any letter case; empty for a null. */
  public static Map<String, Optional<String>> parse(String folder) {
    Map<String, Optional<String>> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String part : folder.split("/", -1)) {
      String[] pair = part.split("=", 2);
      values.put(
          unescape(pair[0]),
          Optional.of(pair[pair.length - 1])
              .filter(value -> !value.equals(NULL))
              .map(PartitionFolders::unescape));
    }
    return values;
  }

  private static String unescape(String text) {
    return text.contains("%") ? NAMES.get("unescapePathName", text).toString() : text;
  }
}
