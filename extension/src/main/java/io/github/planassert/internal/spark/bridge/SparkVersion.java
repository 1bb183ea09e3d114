package io.github.planassert.internal.spark.bridge;

import java.util.Arrays;

/** The version of the Spark on the class path. */
public final class SparkVersion {
  private SparkVersion() {}

  public static String text() {
    return org.apache.spark.package$.MODULE$.SPARK_VERSION();
  }

  public static boolean isAtLeast(int major, int minor) {
    String[] parts = text().split("\\D", -1);
    int[] own = {Integer.parseInt(parts[0]), Integer.parseInt(parts[1])};
    return Arrays.compare(own, new int[] {major, minor}) >= 0;
  }
}
