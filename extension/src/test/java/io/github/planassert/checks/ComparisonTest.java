package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.planOf;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.internal.baseline.Baseline;
import io.github.planassert.internal.baseline.BaselineFormat;
import io.github.planassert.internal.baseline.Subject;
import io.github.planassert.internal.hazard.Hazards;
import io.github.planassert.internal.report.Entry;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each kind of change between two real plans gets its own line, label and reason. */
class ComparisonTest extends Shop {
  private static final String ALL = "SELECT * FROM ";

  @Test
  void joinStrategies() {
    String merged = "SELECT /*+ MERGE(c) */ * FROM " + LOOKUP;

    assertThat(changes(ALL + LOOKUP, merged))
        .containsExactly(
            "regression: orders with countries: broadcast became sort-merge (+2 shuffles) / the MERGE hint on countries decides the join, whatever the sizes");
    assertThat(changes(merged, ALL + LOOKUP))
        .containsExactly(
            "improvement: orders with countries: sort-merge became broadcast (-2 shuffles)");
    assertThat(changes(merged, merged.replace("MERGE", "SHUFFLE_HASH")))
        .containsExactly("neutral: orders with countries: sort-merge became shuffled hash");
    assertThat(changes(ALL + LARGE, "SELECT /*+ BROADCAST(u) */ * FROM " + LARGE))
        .singleElement()
        .asString()
        .startsWith(
            "neutral: orders with customers: sort-merge became broadcast, of customers at 1.0 GiB (declared) (-2 shuffles)");
    assertThat(changes(ALL + LOOKUP, ALL + LOOKUP.replace("=", ">")))
        .anyMatch(
            line ->
                line.contains("; orders with countries: broadcast became broadcast nested loop"))
        .anyMatch(
            line -> line.contains("new hazard NESTED_LOOP_JOIN / a broadcast nested loop pairs"));
    assertThat(changes(ALL + "orders, customers", ALL + LARGE))
        .containsExactly(
            "improvement: (customers, orders): the hazard CARTESIAN_PRODUCT is gone; orders with customers: cartesian product became sort-merge (+2 shuffles); orders with customers: the keys [] became [customers.cust_id = orders.customer_id]");
  }

  @Test
  void joinSidesTypesAndKeys() {
    String small = "calendar d JOIN countries c ON cal_day = code";

    assertThat(changes(ALL + small, "SELECT /*+ BROADCAST(d) */ * FROM " + small))
        .containsExactly("neutral: calendar with countries: builds calendar instead of countries");
    assertThat(
            changes(
                ALL + "customers u JOIN countries ON cust_id = code",
                "SELECT /*+ BROADCAST(u) */ * FROM customers u JOIN countries ON cust_id = code"))
        .singleElement()
        .asString()
        .startsWith(
            "regression: customers with countries: builds customers instead of countries, of customers at 1.0 GiB");
    assertThat(changes(ALL + small, ALL + "countries JOIN calendar ON cal_day = code")).isEmpty();
    assertThat(changes(ALL + LOOKUP, ALL + LOOKUP.replace("JOIN", "LEFT JOIN")))
        .containsExactly("neutral: orders with countries: INNER became LEFT_OUTER");
    assertThat(changes(ALL + LOOKUP, ALL + LOOKUP.replace("c.code", "c.old_code")))
        .singleElement()
        .asString()
        .startsWith(
            "neutral: orders with countries: the keys [orders.country_id = countries.code] became");
    assertThat(changes(ALL + "orders", ALL + LARGE))
        .singleElement()
        .asString()
        .startsWith(
            "regression: orders with customers: new sort-merge join (+2 shuffles) / customers is estimated")
        .endsWith("; new scan of customers");
    assertThat(changes(ALL + LARGE, ALL + "orders"))
        .containsExactly(
            "improvement: customers with orders: the sort-merge join is gone (-2 shuffles); a scan of customers is gone");
  }

  @Test
  void aSubqueryInAFilterIsNoSideOfTheJoinAbove() {
    String query =
        "SELECT /*+ %s(c) */ * FROM "
            + LOOKUP
            + " WHERE abs(amount) > (SELECT max(cal_day) FROM calendar)";

    assertThat(changes(query.formatted("MERGE"), query.formatted("BROADCAST")))
        .first()
        .isEqualTo("improvement: orders with countries: sort-merge became broadcast (-2 shuffles)");
  }

  @Test
  void anImprovementNeverHidesARegression() {
    assertThat(
            changes(
                "SELECT note, order_id FROM orders WHERE day = 1 AND abs(amount) = 2",
                "SELECT note, customer_id FROM orders WHERE amount = 2"))
        .containsExactly(
            "regression: orders: lost partition pruning on day / no filter on day alone applies to orders",
            "regression: orders: reads 1 more column: customer_id / the query selects or computes with customer_id",
            "improvement: orders: gained pushdown on amount",
            "improvement: orders: no longer reads order_id");
  }

  @Test
  void lostSavings() {
    String holidays = "orders JOIN calendar ON day = cal_day WHERE kind = 'holiday'";

    assertThat(changes(ALL + holidays, ALL + holidays.replace("day =", "amount =")))
        .anyMatch(line -> line.startsWith("regression: orders: lost dynamic pruning on day /"));
    assertThat(changes(ALL + "orders WHERE amount = 1", ALL + "orders WHERE abs(amount) = 1"))
        .singleElement()
        .asString()
        .startsWith("regression: orders: lost pushdown on amount / the function abs");
    assertThat(
            changes(
                ALL + "debits JOIN credits USING (account)",
                ALL + "debits JOIN credits ON paid = received"))
        .anyMatch(line -> line.startsWith("regression: debits: lost buckets on account /"))
        .anyMatch(
            line ->
                line.startsWith(
                    "regression: debits: new shuffle by debits.paid / the shuffle by paid"));
    assertThat(
            changes(
                ALL + "customers a JOIN customers b USING (cust_id)",
                ALL + "customers a JOIN customers b USING (cust_id) WHERE a.segment = 1"))
        .anyMatch(
            line ->
                line.startsWith(
                    "regression: customers: lost reuse of its shuffle / Spark reuses only"));
    spark.sql("CACHE LAZY TABLE countries");
    Baseline cached = steps(ALL + "countries");
    spark.sql("UNCACHE TABLE countries");
    assertThat(changes(cached, steps(ALL + "countries")))
        .contains(
            "regression: countries is no longer read from a cache / nothing is cached in the Dataset's session");
  }

  @Test
  void otherOperators() {
    String byNote = "SELECT max(amount), max(note) FROM orders GROUP BY order_id";

    assertThat(changes(ALL + "countries", ALL + "countries SORT BY code"))
        .containsExactly("regression: countries: new sort by countries.code");
    assertThat(changes(ALL + "countries SORT BY code", ALL + "countries"))
        .containsExactly("improvement: countries: the sort by countries.code is gone");
    assertThat(changes(ALL + "countries DISTRIBUTE BY code", ALL + "countries DISTRIBUTE BY label"))
        .containsExactly(
            "neutral: countries: the shuffle by countries.code became a shuffle by countries.label");
    assertThat(
            changes(
                byNote + " HAVING max(amount) > 1",
                byNote.replace("max(note)", "min(note) AS renamed") + " HAVING max(amount) > 2"))
        .isEmpty();
  }

  @Test
  void theQueriesOfAJobAreMatchedByWhatTheyReadAndWrite() {
    Baseline before =
        job(
            "Write a\n    Scan x",
            "Write b\n    Scan y",
            "Write old\n    Scan q",
            "Scan z reads [c]",
            "Shuffle\n    Scan w");

    assertThat(
            changes(
                before,
                job(
                    "Write b\n    Scan y reads [c]",
                    "Write a\n    Scan v",
                    "Scan z",
                    "Write fresh\n    Scan p")))
        .containsExactlyInAnyOrder(
            "regression: y: reads 1 more column: c",
            "regression: new scan of v",
            "improvement: a scan of x is gone",
            "improvement: z: no longer reads c",
            "regression: new query on p that writes fresh",
            "neutral: the query on q that writes old is gone",
            "improvement: the query on w is gone");
  }

  @Test
  void aJobOfOneQueryIsComparedWhateverItWrites() {
    Baseline before = job("Write a\n    Scan x");

    assertThat(changes(before, job("Write b\n    Scan y")))
        .containsExactly("regression: new scan of y", "improvement: a scan of x is gone");
    assertThat(changes(before, job("Write b\n    Scan y", "Write c\n    Scan z")))
        .contains("neutral: the query on x that writes a is gone");
  }

  @Test
  void aJoinWhoseSideGainsATableIsTheSameJoin() {
    String before =
        "SELECT /*+ BROADCAST(d) */ * FROM calendar d JOIN countries c ON cal_day = code";

    assertThat(changes(ALL + LOOKUP, ALL + LARGE + " JOIN countries c ON o.country_id = c.code"))
        .noneMatch(line -> line.contains("broadcast join") || line.contains("instead of"));
    assertThat(
            changes(
                before,
                "SELECT /*+ BROADCAST(j) */ * FROM (SELECT * FROM calendar SEMI JOIN debits ON cal_day = paid) j JOIN countries c ON cal_day = code"))
        .noneMatch(line -> line.contains("instead of"));
    assertThat(
            changes(
                before,
                ALL
                    + "(SELECT * FROM calendar SEMI JOIN debits ON cal_day = paid) j JOIN countries c ON cal_day = code"))
        .anyMatch(line -> line.endsWith("builds countries instead of calendar"));
  }

  @ParameterizedTest
  @CsvSource({"-1, improvement", "0, neutral"})
  void aHintedBroadcastIsJudgedByTheThresholdUnlessThatIsOff(String threshold, String verdict) {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", threshold);

    assertThat(changes(ALL + LOOKUP, "SELECT /*+ BROADCAST(c) */ * FROM " + LOOKUP))
        .singleElement()
        .asString()
        .startsWith(verdict);
  }

  @Test
  void reuseThatGoesWithItsTableIsNotLost() {
    assertThat(changes(ALL + "customers a JOIN customers b USING (cust_id)", ALL + LARGE))
        .noneMatch(line -> line.contains("lost reuse"));
  }

  private static Baseline job(String... queries) {
    return BaselineFormat.parse(
        "planassert baseline 1\n"
            + Arrays.stream(queries).map(query -> "Query\n  " + query + "\n").collect(joining()));
  }

  private List<String> changes(String before, String after) {
    return changes(BaselineFormat.parse(steps(before).text()), steps(after));
  }

  private static List<String> changes(Baseline before, Baseline after) {
    return Entry.compared("", "", Entry.Status.CHANGED, before, after).changes().stream()
        .map(
            change ->
                change.verdict().label()
                    + ": "
                    + change.text()
                    + (change.why().isEmpty() ? "" : " / " + change.why())
                    + change.consequences().stream()
                        .map(effect -> "; " + effect)
                        .collect(joining()))
        .toList();
  }

  private Baseline steps(String sql) {
    return new Subject(List.of(planOf(spark.sql(sql))), Hazards::in, false).baseline();
  }
}
