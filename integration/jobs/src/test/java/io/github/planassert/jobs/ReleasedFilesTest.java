package io.github.planassert.jobs;

import static io.github.planassert.jobs.Guarded.suite;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.internal.run.Locations;
import io.github.planassert.internal.text.TextFiles;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;

class ReleasedFilesTest extends OnOwnSpark {
  private Guarded released() {
    Guarded guarded = guarded();
    TextFiles.list(Locations.find("released", getClass()), ".plan")
        .forEach(
            (path, file) -> TextFiles.write(guarded.plans().resolve(path), TextFiles.read(file)));
    assertThat(guarded.baselines().values())
        .hasSize(11)
        .allMatch(text -> text.startsWith("planassert baseline 2"));
    return guarded;
  }

  @Test
  void unchangedCodePassesUnlessItsPlanWasWrong() {
    Guarded guarded = released();

    assertThat(guarded.check(suite(ReleasedSuite.class))).isEmpty();
    assertThat(guarded.with("planassert.failOn", "change").check(suite(ReleasedSuite.class)))
        .singleElement()
        .asString()
        .contains("wasRecordedWrongly", "the coalesce is gone", "accept it");
    assertThat(guarded.reportFile("report.md"))
        .contains(
            "onlyFilters is guarded once it is accepted", "class is guarded once it is accepted");
  }

  @Test
  void aRegressionFailsBeforeAndAfterTheUpgrade() {
    Guarded guarded = released();
    DiscoverySelector enriches = DiscoverySelectors.selectMethod(ReleasedSuite.class, "enriches");

    assertThat(guarded.edited("check", enriches))
        .singleElement()
        .asString()
        .contains("broadcast became sort-merge");
    assertThat(guarded.afterEdit(enriches))
        .singleElement()
        .asString()
        .contains("broadcast became sort-merge");
    assertThat(guarded.baselines().get("enriches")).startsWith("planassert baseline 3");
  }
}
