package io.github.planassert.internal.spark.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.testing.KnownSettings;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApplicationSettingsTest {
  @BeforeAll
  static void prepare() {
    Startup.prepare();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/data/out", "s3a://bucket/out", "db.example.com:5432", "warehouse"})
  void noPlaceIsTaken(String place) {
    List<String> keys = new ArrayList<>(KnownSettings.thatMayNameAPlace());
    // These are chosen from a few words, so that a word is taken for one of those.
    keys.removeIf(
        key ->
            place.matches("\\w+")
                && key.matches("(?i).*(mode|policy|codec|level|duration|compression)"));
    keys.addAll(
        List.of(
            "spark.hadoop.fs.defaultFS",
            "spark.sql.unheard.of",
            "spark.acme.output",
            "fs.s3a.endpoint"));

    ApplicationSettings application =
        ApplicationSettings.of(conf -> keys.forEach(key -> conf.set(key, place)));

    assertThat(keys).hasSizeGreaterThan(80).contains("spark.eventLog.dir");
    assertThat(application.taken()).doesNotContainValue(place);
    assertThat(application.leftOut()).contains("spark.eventLog.dir", "spark.acme.output");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.task.cpus",
        "spark.task.resource.gpu.amount",
        "spark.sql.catalog.spark_catalog.defaultDatabase"
      })
  void whatOnlyTheClusterHasIsNotTaken(String key) {
    assertThat(ApplicationSettings.of(conf -> conf.set(key, "4")).taken()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.eventLog.enabled=true",
        "spark.ui.enabled=true",
        "spark.ui.port=4040",
        "spark.shuffle.service.enabled=true",
        "spark.eventLog.dir=2026",
        "spark.extraListeners=com.acme.Lineage",
        "spark.sql.queryExecutionListeners=com.acme.Lineage",
        "spark.plugins=com.acme.Monitor",
        "spark.sql.streaming.stateStore.providerClass=com.acme.RedisStore",
        "spark.sql.hive.metastore.version=2.3"
      })
  void whatTurnsOnAnOutsidePlaceIsLeftOutAndNamed(String setting) {
    String[] parts = setting.split("=", 2);

    ApplicationSettings application = ApplicationSettings.of(conf -> conf.set(parts[0], parts[1]));

    assertThat(application.taken()).isEmpty();
    assertThat(application.leftOut()).containsExactly(parts[0]);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.sql.autoBroadcastJoinThreshold=64MB",
        "spark.sql.adaptive.enabled=true",
        "spark.sql.session.timeZone=Europe/Oslo",
        "spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS",
        "spark.sql.legacy.parquet.datetimeRebaseModeInRead=CORRECTED",
        "spark.sql.catalogImplementation=hive",
        "spark.sql.extensions=com.acme.Rules",
        "spark.sql.optimizer.excludedRules=org.apache.spark.sql.catalyst.optimizer.ConstantFolding",
        "spark.sql.streaming.stateStore.providerClass=org.apache.spark.sql.execution.streaming.state.RocksDBStateStoreProvider",
        "spark.sql.iceberg.distribution-mode=hash",
        "spark.databricks.delta.optimizeWrite.enabled=true",
        "spark.databricks.delta.properties.defaults.logRetentionDuration=interval 30 days",
        "spark.driver.maxResultSize=4g",
        "spark.default.parallelism=400",
        "spark.serializer=org.apache.spark.serializer.KryoSerializer",
        "spark.kryo.registrationRequired=true",
        "spark.rdd.compress=true",
        "spark.hadoop.parquet.block.size=268435456",
        "spark.hadoop.hive.exec.dynamic.partition.mode=nonstrict",
        "spark.acme.batchSize=500"
      })
  void whatShapesAPlanOrAResultIsTaken(String setting) {
    String[] parts = setting.split("=", 2);

    ApplicationSettings application = ApplicationSettings.of(conf -> conf.set(parts[0], parts[1]));

    assertThat(application.taken()).containsEntry(parts[0], parts[1]);
  }
}
