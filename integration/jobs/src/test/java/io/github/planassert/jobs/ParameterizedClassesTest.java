package io.github.planassert.jobs;

import static io.github.planassert.jobs.Guarded.suite;
import static io.github.planassert.jobs.Shop.newSession;
import static io.github.planassert.jobs.Shop.orders;
import static io.github.planassert.jobs.Shop.stores;
import static io.github.planassert.jobs.Shop.withViews;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.shop.Jobs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;

class ParameterizedClassesTest extends OnOwnSpark {
  private static String disabled = "nothing";

  @AfterEach
  void disableNothing() {
    disabled = "nothing";
  }

  static class Switch implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      return context.getUniqueId().endsWith(disabled)
          ? ConditionEvaluationResult.disabled("off")
          : ConditionEvaluationResult.enabled("on");
    }
  }

  @Tag("fixture")
  @ExtendWith(Switch.class)
  @ParameterizedClass
  @ValueSource(ints = {1, 2})
  static class Modes {
    private final int mode;

    Modes(int mode) {
      this.mode = mode;
    }

    @Test
    void run() {
      if (mode == 1) {
        newSession();
        Jobs.enrich(orders(), stores()).count();
      } else {
        Jobs.lookUp(withViews());
      }
    }
  }

  private static DiscoverySelector invocation(int number) {
    return DiscoverySelectors.selectUniqueId(
        "[engine:junit-jupiter]/[class-template:"
            + Modes.class.getName()
            + "]/[class-template-invocation:#"
            + number
            + "]");
  }

  @Test
  void onlyTheInvocationThatRegressedFails() {
    Guarded guarded = guarded();
    assertThat(guarded.afterEdit(suite(Modes.class)))
        .singleElement()
        .asString()
        .contains("broadcast became sort-merge");
    assertThat(guarded.baselines()).containsOnlyKeys("run");
    assertThat(guarded.edited("check", invocation(1))).hasSize(1);
    assertThat(guarded.edited("check", invocation(2))).isEmpty();
  }

  @Test
  void pickingOrDisablingAnInvocationKeepsTheOthersPlans() {
    Guarded guarded = guarded();
    String whole = guarded.accept(suite(Modes.class));
    assertThat(guarded.accept(invocation(2))).isEqualTo(whole);
    disabled = "#1]/[method:run()]";
    assertThat(guarded.check(suite(Modes.class))).isEmpty();
    assertThat(guarded.accept(suite(Modes.class))).isEqualTo(whole);
  }
}
