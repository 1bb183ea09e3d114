package io.github.planassert.internal.run;

import io.github.planassert.TableSize;
import io.github.planassert.TableSizes;
import io.github.planassert.internal.spark.bridge.ByteSizes;
import io.github.planassert.internal.spark.session.SparkSettings;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.Partitions;
import io.github.planassert.internal.spark.sizes.SizeList;
import io.github.planassert.internal.spark.snapshot.SizesFile;
import io.github.planassert.internal.spark.snapshot.Snapshot;
import io.github.planassert.internal.text.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.AnnotatedElement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads and validates the sizes that annotations and their files declare. */
final class SizeDeclarations {
  /** Many classes name the same file, and a snapshot can be large. */
  private static final Map<Path, Parsed> FILES = new ConcurrentHashMap<>();

  /** A file, with its sizes as {@code @TableSizes} and as {@code catalog} match them. */
  record Parsed(Version version, Snapshot snapshot, SizeList asFile, List<SizeList> asSnapshot) {}

  private record Version(FileTime modified, long bytes) {}

  private SizeDeclarations() {}

  static Parsed parse(String location, Path file) {
    Version version = versionOf(file);
    return FILES.compute(
        file,
        (unused, known) -> {
          if (known != null && known.version().equals(version)) {
            return known;
          }
          Snapshot snapshot = SizesFile.parse(location, TextFiles.read(file));
          requireValidSettings(location, snapshot);
          Map<Boolean, List<DeclaredSize>> byDefined =
              snapshot.sizes().stream()
                  .collect(Collectors.partitioningBy(size -> snapshot.defines(size.table())));
          return new Parsed(
              version,
              snapshot,
              new SizeList(SizeList.Kind.FILE, snapshot.sizes(), location),
              List.of(
                  new SizeList(
                      SizeList.Kind.SNAPSHOT, byDefined.getOrDefault(true, List.of()), location),
                  new SizeList(
                      SizeList.Kind.FILE, byDefined.getOrDefault(false, List.of()), location)));
        });
  }

  /** Older formats hold only keys from a list, which cannot be misspelt. */
  private static void requireValidSettings(String location, Snapshot snapshot) {
    if (snapshot.format() < 3) {
      return;
    }
    snapshot
        .settings()
        .forEach(
            (key, value) -> {
              try {
                SparkSettings.validate(key, value);
              } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                    location
                        + " at settings: "
                        + key
                        + "="
                        + value
                        + " is refused. "
                        + e.getMessage(),
                    e);
              }
            });
  }

  /** The sizes on one class, method or annotation. Of two that name a table, the first applies. */
  static List<SizeList> on(
      AnnotatedElement carrier, Class<?> testClass, Consumer<Snapshot> onFile) {
    List<SizeList> lists = new ArrayList<>();
    for (TableSizes files : carrier.getDeclaredAnnotationsByType(TableSizes.class)) {
      if (files.value().length == 0) {
        throw new IllegalArgumentException("@TableSizes names no file.");
      }
      for (String file : files.value()) {
        Parsed parsed = parse(file, Locations.find(file, testClass));
        onFile.accept(parsed.snapshot());
        lists.add(0, parsed.asFile());
      }
    }
    List<DeclaredSize> annotated =
        Arrays.stream(carrier.getDeclaredAnnotationsByType(TableSize.class))
            .map(SizeDeclarations::sizeOf)
            .toList();
    if (!annotated.isEmpty()) {
      lists.add(0, new SizeList(SizeList.Kind.ANNOTATIONS, annotated, "@TableSize"));
    }
    return lists;
  }

  private static DeclaredSize sizeOf(TableSize annotation) {
    String place = "@TableSize of \"" + annotation.table() + "\"";
    boolean hasRows = annotation.rows() != Long.MIN_VALUE;
    boolean hasPartitions = annotation.partitions() != Integer.MIN_VALUE;
    if (hasRows && annotation.rows() < 0) {
      throw new IllegalArgumentException(
          place + ": rows is negative. Give a count, or leave it out.");
    }
    if (hasPartitions && annotation.partitions() < 1) {
      throw new IllegalArgumentException(
          place + ": partitions is less than 1. Give their number, or leave it out.");
    }
    if (annotation.analyzed().length > 1) {
      throw new IllegalArgumentException(place + ": analyzed takes one value, true or false.");
    }
    Boolean analyzed = annotation.analyzed().length == 0 ? null : annotation.analyzed()[0];
    if (annotation.size().strip().equalsIgnoreCase("actual")) {
      if (hasRows || hasPartitions || analyzed != null) {
        throw new IllegalArgumentException(
            place
                + ": the actual data has its own rows, partitions and statistics. Leave those out.");
      }
      return DeclaredSize.actual(annotation.table().strip());
    }
    return new DeclaredSize(
        annotation.table().strip(),
        ByteSizes.parse(annotation.size(), place),
        hasRows ? annotation.rows() : null,
        Map.of(),
        analyzed,
        hasPartitions ? Partitions.equal(annotation.partitions()) : Partitions.UNSTATED);
  }

  private static Version versionOf(Path file) {
    try {
      return new Version(Files.getLastModifiedTime(file), Files.size(file));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file + ": " + e, e);
    }
  }
}
