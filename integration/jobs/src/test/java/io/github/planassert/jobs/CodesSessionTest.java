package io.github.planassert.jobs;

import static io.github.planassert.jobs.Guarded.test;
import static io.github.planassert.jobs.Shop.orders;
import static io.github.planassert.jobs.Shop.production;
import static io.github.planassert.jobs.Shop.stores;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.shop.Jobs;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.DiscoverySelector;

/** The code builds the session. This class spells out the code's key, and not the test's. */
class CodesSessionTest extends OnOwnSpark {
  @Test
  void whoSpellsAKeyOfTheCodesSessionHasSetIt() {
    Function<Map<String, String>, DiscoverySelector> given =
        settings ->
            test(
                () -> {
                  Shop.stopSpark();
                  try (SparkSession spark = Jobs.session(settings)) {
                    assertThat(spark.conf().get("spark.sql.shuffle.partitions")).isNotEmpty();
                    orders().createOrReplaceTempView("orders");
                    stores().createOrReplaceTempView("stores");
                    Jobs.lookUp(spark);
                  }
                });
    Guarded guarded = guarded().withSizes(production("1MB", "60MB"));
    guarded.accept(given.apply(Map.of()));

    assertThat(guarded.check(given.apply(Shop.largeBroadcasts()))).isEmpty();
    assertThat(guarded.edited("check", given.apply(Map.of())))
        .singleElement()
        .asString()
        .contains("SINGLE_TASK");
  }
}
