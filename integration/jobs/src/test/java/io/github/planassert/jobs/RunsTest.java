package io.github.planassert.jobs;

import static io.github.planassert.jobs.Guarded.suite;
import static io.github.planassert.jobs.Shop.newSession;
import static io.github.planassert.jobs.Shop.orders;
import static io.github.planassert.jobs.Shop.stores;
import static io.github.planassert.jobs.Shop.withViews;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.acme.shop.Jobs;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;

class RunsTest extends OnOwnSpark {
  private static Set<Integer> skipped = Set.of();

  @AfterEach
  void skipNothing() {
    skipped = Set.of();
  }

  private static void enrich() {
    newSession();
    Jobs.enrich(orders(), stores()).count();
  }

  @Tag("fixture")
  static class Modes {
    @ParameterizedTest(name = "mode {0}")
    @ValueSource(ints = {1, 2})
    void run(int mode) {
      assumeTrue(!skipped.contains(mode));
      if (mode == 1) {
        enrich();
      } else {
        Jobs.lookUp(withViews());
      }
    }
  }

  private static DiscoverySelector invocation(int number) {
    return DiscoverySelectors.selectUniqueId(
        "[engine:junit-jupiter]/[class:"
            + Modes.class.getName()
            + "]/[test-template:run(int)]/[test-template-invocation:#"
            + number
            + "]");
  }

  @Test
  void theInvocationThatRegressedFailsAndSoDoesItsRetry() {
    Guarded guarded = guarded();
    assertThat(guarded.afterEdit(suite(Modes.class)))
        .singleElement()
        .asString()
        .startsWith("mode 1")
        .contains("broadcast became sort-merge");
    assertThat(guarded.edited("check", invocation(1))).hasSize(1);
    assertThat(guarded.edited("check", invocation(2))).isEmpty();
  }

  @Test
  void pickingOrSkippingAnInvocationKeepsTheOthersPlans() {
    Guarded guarded = guarded();
    String whole = guarded.accept(suite(Modes.class));
    for (int number : List.of(1, 2)) {
      assertThat(guarded.check(invocation(number))).isEmpty();
      assertThat(guarded.accept(invocation(number))).isEqualTo(whole);
      skipped = Set.of(number);
      assertThat(guarded.check(suite(Modes.class))).isEmpty();
      assertThat(guarded.accept(suite(Modes.class))).isEqualTo(whole);
      skipped = Set.of();
    }
  }

  @Test
  void anInvocationThatIsAlwaysSkippedLeavesTheOthersGuarded() {
    skipped = Set.of(2);
    Guarded guarded = guarded();
    assertThat(guarded.afterEdit(suite(Modes.class))).hasSize(1);

    assertThat(guarded.edited("update", suite(Modes.class))).isEmpty();
    assertThat(guarded.baselines().get("run"))
        .contains("Query only [1]", "SortMergeJoin")
        .doesNotContain("Broadcast");
  }

  @Tag("fixture")
  static class Namesakes {
    @Test
    void run() {
      enrich();
    }

    @Test
    void run(TestInfo unused) {
      Jobs.lookUp(withViews());
    }

    @Test
    void parsesUrl() {
      assertThat(URI.create("a:b").isOpaque()).isTrue();
    }

    @Test
    void parsesURL() {
      assertThat(URI.create("a:/b").isOpaque()).isFalse();
    }
  }

  @Test
  void overloadsShareAFileAndATestWithNoQueryHasNone() {
    Guarded guarded = guarded();
    assertThat(guarded.afterEdit(suite(Namesakes.class)))
        .singleElement()
        .asString()
        .startsWith("run():");
    assertThat(guarded.baselines()).containsOnlyKeys("run");
    assertThat(guarded.check(DiscoverySelectors.selectMethod(Namesakes.class, "run"))).isEmpty();
  }

  @Tag("fixture")
  static class OutsideTests {
    final Dataset<Row> held = Jobs.oneDay(orders());

    @BeforeAll
    static void runJob() {
      enrich();
    }

    @Test
    void readsAField() {
      held.count();
    }

    @Test
    void readsAConstant() {
      assertThat(Constants.ROWS).isPositive();
    }
  }

  private static final class Constants {
    static final long ROWS = Jobs.lookUp(withViews());
  }

  @Test
  void workOutsideATestBelongsToItsClass() {
    Guarded guarded = guarded();
    assertThat(guarded.afterEdit(suite(OutsideTests.class)))
        .satisfiesExactlyInAnyOrder(
            failure ->
                assertThat(failure).contains("class.guard.plan", "broadcast became sort-merge"),
            failure ->
                assertThat(failure).contains("readsAField.guard.plan", "lost pushdown on day"));
    assertThat(guarded.baselines()).containsOnlyKeys("class", "class.static", "readsAField");
    assertThat(guarded.reportFile("report.md")).doesNotContain("no longer exists");
  }

  @Tag("fixture")
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class TimesOut {
    private static final CompletableFuture<Void> NEXT_HAS_BEGUN = new CompletableFuture<>();
    private static final CompletableFuture<Void> HAS_RUN_ON = new CompletableFuture<>();

    @Test
    void first() {
      SparkSession spark = withViews();
      assertTimeoutPreemptively(
          Duration.ofMillis(1),
          () -> {
            NEXT_HAS_BEGUN.join();
            Thread.interrupted();
            Jobs.lookUp(spark);
            HAS_RUN_ON.complete(null);
          });
    }

    @Test
    void second() throws Exception {
      NEXT_HAS_BEGUN.complete(null);
      HAS_RUN_ON.get(60, TimeUnit.SECONDS);
      assertTimeoutPreemptively(Duration.ofMinutes(1), RunsTest::enrich);
    }
  }

  @Test
  void aTestThatHasTimedOutIsNoPartOfTheNext() {
    Guarded guarded = guarded();
    assertThat(guarded.run("update", suite(TimesOut.class)))
        .singleElement()
        .asString()
        .contains("timed out");
    assertThat(guarded.baselines()).containsOnlyKeys("second");
    assertThat(guarded.baselines().get("second"))
        .containsOnlyOnce("Query")
        .contains("Jobs.enrich#1");
  }
}
