package io.github.planassert.internal.spark.guard;

import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.spark.formats.Format;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.snapshot.Definition;
import io.github.planassert.internal.spark.snapshot.Snapshot;
import io.github.planassert.plan.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.internal.SQLConf;

/** Finds the table of production that an input stands for. */
final class ProductionTables {
  private static final Pattern TRANSFORM =
      Pattern.compile("(?i)(\\w+)\\s*\\((?:\\s*\\d+\\s*,)?\\s*([^,()]+?)\\s*(?:,\\s*\\d+\\s*)?\\)");

  private final Guarding guarding;

  ProductionTables(Guarding guarding) {
    this.guarding = guarding;
  }

  /** Not the pattern that fits every table, which says nothing of which it is. */
  Optional<DeclaredSize> sizeOf(Table table) {
    return guarding.sizes().sizeOf(table).filter(size -> !size.table().equals(DeclaredSize.ALL));
  }

  Optional<Definition.StoredTable> definitionOf(Table table) {
    String name = sizeOf(table).map(DeclaredSize::table).orElse(table.name());
    return guarding.tables().stream()
        .flatMap(file -> Stream.of(name, table.name()).flatMap(own -> file.table(own).stream()))
        .findFirst();
  }

  /**
   * The one table that has all the columns, or of several the one with this name. One that is small
   * enough to broadcast must have no others.
   */
  Optional<Table> withColumns(List<String> columns, String name) {
    Set<String> wanted =
        columns.stream().map(column -> column.toLowerCase(Locale.ROOT)).collect(toSet());
    long threshold = SQLConf.get().autoBroadcastJoinThreshold();
    List<Table> fitting =
        guarding.tables().stream()
            .flatMap(Snapshot::storedTables)
            .filter(
                table ->
                    !wanted.isEmpty()
                        && table.schema().size() >= wanted.size()
                        && table.schema().stream()
                                .map(ProductionTables::nameIn)
                                .filter(wanted::contains)
                                .count()
                            == wanted.size())
            .filter(
                table ->
                    table.schema().size() == wanted.size()
                        || sizeOf(tableOf(table))
                            .filter(size -> size.bytes() <= threshold)
                            .isEmpty())
            .map(ProductionTables::tableOf)
            .distinct()
            .toList();
    List<Table> best =
        fitting.size() == 1
            ? fitting
            : fitting.stream().filter(table -> table.hasName(name, false)).toList();
    return best.size() == 1 ? Optional.of(best.get(0)) : Optional.empty();
  }

  static StandIns.Layout layoutOf(Definition.StoredTable table) {
    List<String> partitions = new ArrayList<>();
    for (String entry : table.partitionedBy()) {
      // A filter on the source of a transform prunes, unless that only hashes it.
      Matcher transform = TRANSFORM.matcher(entry);
      if (!transform.matches() || !transform.group(1).equalsIgnoreCase("bucket")) {
        partitions.add((transform.matches() ? transform.group(2) : entry).replace("`", ""));
      }
    }
    return new StandIns.Layout(partitions, table.buckets());
  }

  static Storage storageOf(Definition.StoredTable table) {
    return Format.named(table.format())
        .map(Format::storage)
        .filter(storage -> storage != Storage.HIVE)
        .orElse(
            table.partitionedBy().isEmpty() || table.isPath()
                ? Storage.FILES
                : Storage.CATALOG_PARTITIONS);
  }

  static Table tableOf(Definition.StoredTable table) {
    return Tables.ofNameOrPath(table.name().replace("`", ""));
  }

  private static String nameIn(String column) {
    String text = column.strip();
    int end = text.startsWith("`") ? text.indexOf('`', 1) : text.indexOf(' ');
    return (end < 0 ? text : text.substring(0, end)).replace("`", "").toLowerCase(Locale.ROOT);
  }
}
