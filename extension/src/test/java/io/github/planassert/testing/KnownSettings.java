package io.github.planassert.testing;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.List;
import java.util.Map;

/** The settings that this Spark defines. */
public final class KnownSettings {
  /** Those that take any text, and mean by it a rule, a format, a column or a class. */
  private static final String NAMES =
      "spark\\.(api\\.mode|serializer|kryo\\..*|(sql\\.)?redaction\\..*)"
          + "|spark\\.sql\\.(extensions|catalogImplementation|defaultCatalog|globalTempDatabase|planChangeLog\\..*"
          + "|columnNameOfCorruptRecord|cache\\.serializer|sources\\.(default|useV1SourceList)|.*\\.excludedRules"
          + "|adaptive\\.customCostEvaluatorClass|streaming\\.disabledV2.*|defaultColumn\\..*"
          + "|files\\.ignoredPathSegmentRegex|optimizer\\.nestedPredicatePushdown\\..*|timeTravel.*)";

  private KnownSettings() {}

  public static List<String> thatMayNameAPlace() {
    List.of(
            "org.apache.spark.internal.config.package",
            "internal.SQLConf",
            "internal.StaticSQLConf")
        .forEach(SparkObject::module);
    Map<?, ?> all =
        SparkObject.module("org.apache.spark.internal.config.ConfigEntry")
            .field("knownConfigs")
            .orElseThrow()
            .as(Map.class);
    return all.keySet().stream()
        .map(Object::toString)
        .filter(key -> !key.matches(NAMES) && takesAPath(all.get(key)))
        .sorted()
        .toList();
  }

  private static boolean takesAPath(Object entry) {
    try {
      SparkObject.of(entry).get("valueConverter").run("apply", "/data");
      return true;
    } catch (Exception refused) {
      return false;
    }
  }
}
