package io.github.planassert.jobs;

import static io.github.planassert.jobs.Guarded.test;
import static io.github.planassert.jobs.Shop.newSession;
import static io.github.planassert.jobs.Shop.orders;
import static io.github.planassert.jobs.Shop.stores;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.shop.Jobs;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.DiscoverySelector;

class NamesTest extends OnOwnSpark {
  private DiscoverySelector inFolders(String orders, String stores) {
    return test(
        () -> {
          SparkSession spark = newSession();
          String root = newFolder() + "/";
          orders().write().parquet(root + orders);
          stores().write().parquet(root + stores);
          Jobs.fromFolders(spark, root + orders, root + stores);
        });
  }

  private static DiscoverySelector withReader(boolean ordersFirst) {
    return test(
        () -> {
          newSession();
          Dataset<Row> first = ordersFirst ? orders() : stores();
          Dataset<Row> second = ordersFirst ? stores() : orders();
          Jobs.fromReader(
              Map.of("orders", ordersFirst ? first : second, "stores", ordersFirst ? second : first)
                  ::get);
        });
  }

  @Test
  void aReadersResultsAreNumberedAsTheCodeAsksForThem() {
    assertThat(guarded().accept(withReader(true)))
        .isEqualTo(guarded().accept(withReader(false)))
        .containsPattern("Broadcast\\s+Scan Jobs.fromReader#1");
  }

  @Test
  void temporaryFoldersAreNamedByTheCodeAndSizedApart() {
    Guarded guarded = guarded();
    assertThat(guarded.accept(inFolders("junit1234567", UUID.randomUUID().toString())))
        .contains("SortMergeJoin", "Scan Jobs.fromFolders#1", "Scan Jobs.fromFolders#2");

    String filled =
        guarded.reportFile("sizes-to-fill-in.json").replaceFirst("(#2.*)100GB", "$11MB");
    assertThat(guarded.withSizes(filled).accept(inFolders("junit7654321", "junit1111111")))
        .containsPattern("Broadcast\\s+Scan Jobs.fromFolders#2");
  }

  @Test
  void aDatedFolderIsNotEveryTableAndARandomSuffixDoesNotShow() {
    Guarded guarded = guarded();
    guarded.accept(inFolders("orders_834ccf94", "holidays/2026-01-01"));

    assertThat(guarded.reportFile("sizes-to-fill-in.json"))
        .contains("\"holidays/*\"", "\"orders_*\"");
    assertThat(guarded.check(inFolders("orders_cf123456", "holidays/2026-01-02"))).isEmpty();
  }

  @Test
  void aRenamedFixturePassesUnlessEveryChangeIsToFail() {
    Guarded guarded = guarded();
    guarded.accept(inFolders("junit1234567", "stores"));

    assertThat(guarded.check(inFolders("visits", "stores"))).isEmpty();
    assertThat(guarded.check(inFolders("junit1234567", "visits"))).isEmpty();
    assertThat(guarded.with("planassert.failOn", "change").check(inFolders("visits", "stores")))
        .singleElement()
        .asString()
        .contains("neutral: the same plan, with visits in the place of Jobs.fromFolders#1");
  }
}
