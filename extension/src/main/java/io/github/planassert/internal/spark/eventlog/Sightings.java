package io.github.planassert.internal.spark.eventlog;

import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.sizes.Logged;
import io.github.planassert.internal.spark.sizes.Span;
import io.github.planassert.internal.spark.snapshot.LoggedFile;
import io.github.planassert.internal.spark.snapshot.LoggedSettings;
import io.github.planassert.internal.spark.snapshot.LoggedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;

/** What all the logs have shown so far. */
final class Sightings {
  private static final int MOST_TABLES = 20_000;
  private static final Pattern HOST = Pattern.compile("^[\\w+.-]+:(//[^/]*)?");
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern DAY_FOLDERS =
      Pattern.compile("(?<=/)20\\d\\d((?:/\\d\\d?)*+)(?=/|$)");

  private final Map<String, LoggedTable> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, LoggedTable> paths = new TreeMap<>();
  private final LoggedSettings settings = new LoggedSettings();

  LoggedSettings settings() {
    return settings;
  }

  /** Takes what a scan read, and when its application started. */
  void add(
      LoggedScan scan, boolean broadcast, Logged.Amount amount, long time, boolean withMetastore) {
    String name = scan.table();
    LoggedTable table =
        name.contains("/")
            ? paths.computeIfAbsent(steady(name), unused -> new LoggedTable())
            : inCatalog(name);
    table.add(
        scan.form(),
        broadcast,
        withMetastore && !Tables.ofNameOrPath(name).name().matches(".*\\..*\\..*"));
    table.add(scan.filter(), amount, time);
    if (tables.size() + paths.size() > MOST_TABLES) {
      throw new IllegalArgumentException(
          "The event logs read more than the limit of "
              + MOST_TABLES
              + " tables and paths. Name only the logs of the jobs that are tested.");
    }
  }

  /**
   * Spark scales a table's size by the width of the columns that are read, and compares that with
   * the threshold.
   */
  void addJoin(LoggedScan scan, PlacedScan.Side side, long threshold) {
    if (threshold <= 0
        || scan.table().contains("/")
        || scan instanceof IcebergScan
        || !scan.filter().keepsAll()) {
      return;
    }
    LoggedTable.Form form = scan.form();
    long width =
        8
            + Stream.concat(
                    form.columns().values().stream(),
                    form.partitionColumns().orElse(Map.of()).values().stream())
                .mapToLong(type -> type.orElse(DataTypes.StringType).defaultSize())
                .sum();
    inCatalog(scan.table())
        .addJoin(
            side == PlacedScan.Side.BROADCAST
                ? new Span(0, threshold / width)
                : Span.atLeast(threshold / width));
  }

  private LoggedTable inCatalog(String name) {
    return tables.computeIfAbsent(Tables.ofNameOrPath(name).name(), unused -> new LoggedTable());
  }

  /** Gives the number of tables and paths. */
  int addTo(LoggedFile file) {
    tables.forEach((name, table) -> file.add(name, false, table));
    Map<String, Set<List<String>>> byEnding = new HashMap<>();
    for (String path : paths.keySet()) {
      List<String> endings = endingsOf(path);
      for (String ending : endings) {
        byEnding
            .computeIfAbsent(ending.toLowerCase(Locale.ROOT), unused -> new HashSet<>())
            .add(endings);
      }
    }
    Map<String, LoggedTable> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    paths.forEach(
        (path, table) -> {
          List<String> endings = endingsOf(path);
          endings.stream()
              .filter(
                  ending ->
                      byEnding.getOrDefault(ending.toLowerCase(Locale.ROOT), Set.of()).size() == 1)
              .findFirst()
              .or(() -> endings.stream().reduce((shorter, longer) -> longer))
              .ifPresent(
                  name -> {
                    LoggedTable twin = named.putIfAbsent(name, table);
                    if (twin != null) {
                      twin.add(table);
                    }
                  });
        });
    named.forEach((name, table) -> file.add(name, true, table));
    return tables.size() + named.size();
  }

  /**
   * With stars for what changes between runs, and for values. Those for a date fit no plain word.
   */
  private static String steady(String path) {
    String plain = UUID.matcher(path.replaceFirst("\\?.*", "")).replaceAll("*-*-*-*-*");
    return DAY_FOLDERS
        .matcher(plain)
        .replaceAll(date -> "2*" + date.group(1).replaceAll("\\d+", "*"))
        .replaceAll("=[^/]*", "=*")
        .replaceAll("20\\d\\d-\\d\\d-\\d\\d([T_ -]\\d[\\d:-]*)?", "2*-*-*")
        .replaceAll("(\\d)\\d{5,}", "$1*");
  }

  /** Shortest first, each with a word of its own, and none with a bucket or a host. */
  private static List<String> endingsOf(String path) {
    List<String> segments = List.of(HOST.matcher(path).replaceFirst("").split("/", -1));
    List<String> endings = new ArrayList<>();
    for (int start = segments.size() - 1; start > 0; start--) {
      if (segments.get(start).matches("(?s)(?!.*=)\\P{L}*\\p{L}.*")
          && !segments.get(start).matches("[\\d*-]+\\.[\\w.]+")) {
        endings.add(String.join("/", segments.subList(start, segments.size())));
      }
    }
    return endings;
  }
}
