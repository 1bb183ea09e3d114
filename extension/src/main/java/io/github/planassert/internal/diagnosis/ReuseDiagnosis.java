package io.github.planassert.internal.diagnosis;

import io.github.planassert.plan.Broadcast;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.PlannerSettings.Feature;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Shuffle;
import io.github.planassert.plan.Subquery;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Why Spark does the same work twice. */
public final class ReuseDiagnosis {
  private ReuseDiagnosis() {}

  /** Why a table is scanned more than once. */
  public static Explanation whyScannedAgain(Plan plan) {
    return Explanation.ofEach(
            plan.work(Subquery.class).stream().filter(Subquery::bloomFilter).toList(),
            bloom ->
                Explanation.of(
                    "Spark reads "
                        + String.join(", ", bloom.children().get(0).tables())
                        + " once more to build a runtime Bloom filter, which drops rows before a join's shuffle",
                    "expecting that scan, or spark.sql.optimizer.runtime.bloomFilter.enabled=false"))
        .or(whyNoReuse(plan));
  }

  public static Explanation whyNoReuse(Plan plan) {
    if (!plan.settings().has(Feature.EXCHANGE_REUSE)) {
      return Switches.off(Feature.EXCHANGE_REUSE);
    }
    Map<List<String>, Node> seen = new HashMap<>();
    for (Node exchange :
        plan.work().stream()
            .filter(node -> node instanceof Shuffle || node instanceof Broadcast)
            .toList()) {
      Node twin = seen.putIfAbsent(exchange.tables(), exchange);
      if (twin != null && Shapes.above(plan, exchange).noneMatch(above -> above == twin)) {
        return Explanation.of(
            "Spark reuses only an exchange that is equal in every respect, and the two of "
                + String.join(", ", exchange.tables())
                + " differ in "
                + difference(twin, exchange),
            "making both branches equal up to the exchange, or caching what they share");
      }
    }
    return Explanation.because(
        "no two shuffles or broadcasts carry the same tables, so there is nothing to reuse");
  }

  private static String difference(Node one, Node other) {
    Map<String, Function<Scan, Object>> aspects = new LinkedHashMap<>();
    aspects.put("the columns that they read", scan -> scan.columns().read());
    aspects.put("their filters", Scan::filters);
    if (!one.describe().equals(other.describe())) {
      return "kind or keys: " + one.describe() + ", and " + other.describe();
    }
    return aspects.entrySet().stream()
        .filter(
            aspect -> !scansOf(one, aspect.getValue()).equals(scansOf(other, aspect.getValue())))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse("something that the plan does not show, such as a filter's value");
  }

  private static List<Object> scansOf(Node exchange, Function<Scan, Object> aspect) {
    return exchange.inputs().stream()
        .filter(Scan.class::isInstance)
        .map(Scan.class::cast)
        .map(aspect)
        .toList();
  }
}
