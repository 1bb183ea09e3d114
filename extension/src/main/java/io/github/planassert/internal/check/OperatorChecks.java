package io.github.planassert.internal.check;

import io.github.planassert.internal.diagnosis.AbsenceDiagnosis;
import io.github.planassert.internal.diagnosis.Doubt;
import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.ShuffleDiagnosis;
import io.github.planassert.internal.spark.bridge.SparkVersion;
import io.github.planassert.internal.spark.read.OperatorNames;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Plan;
import java.util.List;

/** The check for an operator by its name. */
public final class OperatorChecks {
  private OperatorChecks() {}

  public static Verdict containsOperator(Plan plan, String given, boolean wanted) {
    String name = OperatorNames.withoutExec(given);
    String expected = (wanted ? "an operator " : "no operator ") + name;
    List<Node> found = plan.nodes().stream().filter(OperatorNames.matching(name)).toList();
    Explanation present =
        Explanation.because(
            "the plan's operators are "
                + Words.list(plan.nodes().stream().map(Node::operator).distinct().toList(), 30));
    OperatorNames.Standing standing =
        found.isEmpty() ? OperatorNames.standingOf(name) : OperatorNames.Standing.OPERATOR;
    if (standing == OperatorNames.Standing.UNKNOWN) {
      throw Unmet.of(
          plan,
          expected,
          "Spark " + SparkVersion.text() + " has no operator of that name",
          List.of(),
          present.and(
              Explanation.remedy(
                  "the operator's class name without Exec, in its own letter case")));
    }
    if (standing == OperatorNames.Standing.WRAPPER) {
      throw new CannotTell(
          plan,
          expected,
          new Doubt(
              "",
              List.of(),
              Explanation.of(
                  name
                      + " is a wrapper that comes and goes as a plan runs, so plans are read without it",
                  "a check on the work itself, such as reusesExchange() or handlesSkew()")));
    }
    Check check =
        Check.of(
            plan,
            expected,
            name.matches(".*(Join|Exchange|Product|Broadcast.*|Subquery)|Sort")
                ? RestsOn.WORK.and(RestsOn.LAYOUT)
                : RestsOn.NO_SIZE);
    return (wanted ? check.provedByOneNode() : check)
        .decide(
            () -> {
              if (found.isEmpty() == wanted) {
                throw Unmet.of(
                    plan,
                    expected,
                    "the plan has " + (wanted ? "none" : found.size()),
                    found,
                    wanted
                        ? present.and(AbsenceDiagnosis.whyHidden(plan))
                        : Explanation.ofEach(
                            found, node -> ShuffleDiagnosis.whyPresent(plan, node)));
              }
            });
  }
}
