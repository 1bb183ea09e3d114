package io.github.planassert.internal.spark.bridge;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Asks Spark what values an SQL setting takes, and what they mean. */
public final class SettingTypes {
  private static final List<String> PLACES = List.of("s3://bucket/folder", "/folder", "host");

  private static final Pattern NAMED_AS_A_PLACE =
      Pattern.compile("(?i).*(dir|directory|path|location|ur[il]|host|address|port|endpoint)");

  private SettingTypes() {}

  public static boolean isRegistered(String key) {
    return SparkObject.module("internal.SQLConf").get("containsConfigKey", key).as(Boolean.class);
  }

  public static boolean isNamedAsAPlace(String key) {
    return NAMED_AS_A_PLACE.matcher(key).matches();
  }

  /** Spark checks the value of a setting that is a number, a time zone or one of a list. */
  public static boolean takesNoPlace(String key) {
    return PLACES.stream().noneMatch(place -> takes(key, place));
  }

  public static boolean takes(String key, String value) {
    try {
      new SQLConf().setConfString(key, value);
      return true;
    } catch (Exception refused) {
      return false;
    }
  }

  public static boolean isDefault(String key, String value) {
    return isRegistered(key) && meaning(key, value).equals(meaning(key, null));
  }

  /** Equal for two spellings of one value, such as 1KB and 1024. Null stands for the default. */
  public static String meaning(String key, @Nullable String value) {
    if (!isRegistered(key)) {
      return String.valueOf(value);
    }
    SQLConf conf = new SQLConf();
    if (value != null) {
      conf.setConfString(key, value);
    }
    SparkObject entry = SparkObject.module("internal.SQLConf").get("getConfigEntry", key);
    return SparkObject.of(conf).find("getConf", entry).map(SparkObject::toString).orElse("");
  }
}
