package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.SettingTypes;
import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Knows the settings that name no outside place. Any other may, and so is not harmless. */
final class HarmlessSettings {
  /** Free text that names rules, formats, columns, or classes that plan or serialize. */
  private static final Pattern BY_NAME =
      Pattern.compile(
          """
          (?x) spark\\.(serializer | kryo\\..* | redaction\\..*)
          | spark\\.databricks\\.delta\\.properties\\.defaults\\.dataSkippingStatsColumns
          | spark\\.sql\\.(
              extensions | catalogImplementation | defaultCatalog
            | globalTempDatabase | columnNameOfCorruptRecord | cache\\.serializer
            | sources\\.(default | useV1SourceList) | .*\\.excludedRules
            | adaptive\\.customCostEvaluatorClass | planChangeLog\\..* | redaction\\..*
            | streaming\\.disabledV2\\w+ | defaultColumn\\.allowedProviders | files\\.ignoredPathSegmentRegex
            | optimizer\\.nestedPredicatePushdown\\.supportedFileSources | timeTravel\\w+Key)
          """);

  private static final Pattern OWN_STATE_STORE =
      Pattern.compile(
          "spark\\.sql\\.streaming\\.stateStore\\.providerClass=org\\.apache\\.spark\\.sql\\.execution\\.streaming\\.state\\.\\w+");

  /** A setting whose value is one of a few words. */
  private static final Pattern CHOICE =
      Pattern.compile(
          "(?i)[^=]*(mode(In(Read|Write))?|policy|codec|compression|level|duration|partitioning)=[\\w -]*");

  private static final Pattern AMOUNT =
      Pattern.compile("(?i)-?\\d+(\\.\\d+)?(e-?\\d+)? ?([kmgtp]?b?|[num]?s|min|h|d)");

  /** The other switches of Spark's core turn on logs and services, at places that have defaults. */
  private static final Pattern CORE_SWITCH =
      Pattern.compile(
          "spark\\.((rdd|broadcast|memory|files|storage|cleaner|speculation|unsafe)\\b.*|.*\\.compress)");

  private static final List<String> CORE_DEFINITIONS =
      Stream.of("package", "UI", "Network", "Status", "History")
          .map("org.apache.spark.internal.config."::concat)
          .toList();

  private HarmlessSettings() {}

  static boolean include(String key, String text) {
    String value = text.strip();
    return BY_NAME.matcher(key).matches()
        || OWN_STATE_STORE.matcher(key + "=" + value).matches()
        || CHOICE.matcher(key + "=" + value).matches()
        || (AMOUNT.matcher(value).matches() && !SettingTypes.isNamedAsAPlace(key))
        || value.equalsIgnoreCase("false")
        || (value.equalsIgnoreCase("true") && (!isCores(key) || CORE_SWITCH.matcher(key).matches()))
        || (key.startsWith("spark.sql.") && SettingTypes.takesNoPlace(key));
  }

  private static boolean isCores(String key) {
    // Spark knows a setting only once the object that defines it has been loaded.
    CORE_DEFINITIONS.forEach(SparkObject::module);
    return SparkObject.module("org.apache.spark.internal.config.ConfigEntry")
            .find("findEntry", key)
            .isPresent()
        && !SettingTypes.isRegistered(key);
  }
}
