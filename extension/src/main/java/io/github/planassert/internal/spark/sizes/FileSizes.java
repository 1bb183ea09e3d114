package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.List;

/** Adds up the files of a table. */
public final class FileSizes {
  private FileSizes() {}

  /** The bytes of the files in a {@code FileIndex} that the partition filters keep. */
  public static long bytes(SparkObject index, List<SparkObject> partitionFilters) {
    return index.list("listFiles", partitionFilters, List.of()).stream()
        .flatMap(folder -> folder.list("files").stream())
        .mapToLong(file -> file.number("getLen"))
        .sum();
  }
}
