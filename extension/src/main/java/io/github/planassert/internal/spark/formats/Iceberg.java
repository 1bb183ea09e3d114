package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.List;
import java.util.Map;

/** Iceberg's tables, which plan their writes and row changes as ordinary queries. */
final class Iceberg implements Format {
  @Override
  public String name() {
    return "iceberg";
  }

  @Override
  public boolean owns(SparkObject source) {
    return IcebergScans.isIcebergs(source);
  }

  @Override
  public Storage storage() {
    return Storage.TABLE_FORMAT;
  }

  @Override
  public Map<String, String> settingsFor(String catalog) {
    return SparkObject.findClass(IcebergCatalogs.NAMED).isEmpty()
        ? Map.of()
        : Map.of(
            "spark.sql.extensions",
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
            catalog,
            catalog.equals(Catalogs.SESSION) ? IcebergCatalogs.OF_SESSION : IcebergCatalogs.NAMED);
  }

  @Override
  public List<SparkObject> pruningConditions(SparkObject leaf, List<SparkObject> conditions) {
    return conditions.stream()
        .filter(term -> IcebergFilters.convert(Tables.sourceOf(leaf), term).isPresent())
        .toList();
  }
}
