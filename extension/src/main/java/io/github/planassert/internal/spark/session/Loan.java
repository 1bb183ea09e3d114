package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.sizes.SizeRules;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/**
 * A test's sizes and settings, on the session of its class for as long as the test runs. Suites
 * keep that session in a static field, and run their jobs on it.
 */
final class Loan {
  private final SparkSession borrower;
  private final Map<String, String> settingsBefore;
  private final Map<String, String> lentSettings;

  private final Set<String> differences;
  private final boolean hadCaches;
  private final Runnable takeSizesBack;

  Loan(SparkSession test, SparkSession borrower) {
    this.borrower = borrower;
    settingsBefore = Sessions.settings(borrower);
    lentSettings = SparkSettings.missingFrom(settingsBefore, Sessions.settings(test));
    differences = RightSession.differences(lentSettings, test, borrower);
    lentSettings.keySet().removeIf(key -> !SparkSettings.canChangeInSession(key));
    lentSettings.forEach(Sessions.conf(borrower)::setConfString);

    hadCaches = !Sessions.caches(borrower).isEmpty();
    takeSizesBack = differences.isEmpty() ? () -> {} : SizeRules.lend(test, borrower);
    forgetRelations();
  }

  boolean isTo(SparkSession session) {
    return Sessions.shareState(session, borrower);
  }

  /** What the test sets and the class does not. */
  Set<String> differences() {
    return differences;
  }

  /** Whether the class has cached plans, which were made without what the test sets. */
  boolean hasStaleCaches() {
    return hadCaches && !differences.isEmpty();
  }

  /** Those of the test's settings that could not be lent, or that it has changed since. */
  Map<String, String> notLent(Map<String, String> testSettings) {
    Map<String, String> onLoan = new HashMap<>(settingsBefore);
    onLoan.putAll(lentSettings);
    return SparkSettings.missingFrom(onLoan, testSettings);
  }

  void end() {
    takeSizesBack.run();
    SQLConf conf = Sessions.conf(borrower);
    for (String key : lentSettings.keySet()) {
      Optional.ofNullable(settingsBefore.get(key))
          .ifPresentOrElse(value -> conf.setConfString(key, value), () -> conf.unsetConf(key));
    }
    if (!differences.isEmpty() && !hadCaches && !borrower.sparkContext().isStopped()) {
      borrower.catalog().clearCache();
    }
    forgetRelations();
  }

  /** Under Hive the class's session sees the running test's tables, so it must remember none. */
  private void forgetRelations() {
    if (SparkSettings.usesHive(borrower.sparkContext())) {
      Sessions.state(borrower).get("catalog").run("invalidateAllCachedTables");
    }
  }
}
