package io.github.planassert.internal.spark.session;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.files.Scratch;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.SizeRules;
import io.github.planassert.plan.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/** Refuses a query that was planned without the running test's sizes and settings. */
public final class RightSession {
  private static final String USE_OWN =
      " Use the test's own SparkSession: take it as a parameter, mark a field @SparkLocal.Session, or call getOrCreate() each time instead of keeping its result.";

  private final SparkSession own;
  private final List<Loan> loans;
  private final long firstQueryId =
      SparkObject.module("execution.QueryExecution").get("_nextExecutionId").number("get");

  RightSession(SparkSession own, List<Loan> loans) {
    this.own = own;
    this.loans = loans;
  }

  /**
   * For a Dataset, whose query is about to be planned anew. Outside a test, any live session will
   * do.
   */
  public static void requireToPlan(Dataset<?> dataset, Optional<RightSession> test) {
    Sessions.requireClassic(dataset);
    SparkObject query = Sessions.execution(dataset);
    requireRunning(Sessions.sessionOf(query));
    test.ifPresent(running -> running.require(query, false));
  }

  /** For a query that ran, possibly on a plan that Spark had made earlier. */
  public void requireOfRun(SparkObject query) {
    require(query, true);
  }

  public static void requireRunning(SparkSession session) {
    if (session.sparkContext().isStopped()) {
      throw new IllegalArgumentException(
          "This session's SparkContext has stopped. planassert replaces the context when a test needs other settings for it, and what was made before ends with it."
              + USE_OWN);
    }
  }

  /** The settings, and the sizes that only one of the sessions has. */
  static Set<String> differences(
      Map<String, String> settings, SparkSession one, SparkSession other) {
    Set<String> differences = new TreeSet<>();
    settings.forEach((key, value) -> differences.add(key + "=" + value));
    if (!SizeRules.declaredIn(one).equals(SizeRules.declaredIn(other))) {
      List<DeclaredSize> ours = SizeRules.declaredIn(one).all();
      List<DeclaredSize> theirs = SizeRules.declaredIn(other).all();
      Set<DeclaredSize> common = new HashSet<>(ours);
      common.retainAll(new HashSet<>(theirs));
      Stream.concat(ours.stream(), theirs.stream())
          .filter(size -> !common.contains(size))
          .map(size -> "a size for " + size.table())
          .forEach(differences::add);
      if (differences.isEmpty() && !ours.equals(theirs)) {
        differences.add("which of two sizes applies");
      }
    }
    return differences;
  }

  private void require(SparkObject query, boolean ran) {
    SparkSession session = Sessions.sessionOf(query);
    if (!Sessions.shareState(session, own)) {
      loans.stream()
          .filter(loan -> loan.isTo(session))
          .findFirst()
          .ifPresentOrElse(loan -> requireOfClass(query, ran, loan), () -> requireOfOther(query));
    }
  }

  private void requireOfClass(SparkObject query, boolean ran, Loan loan) {
    SparkSession session = Sessions.sessionOf(query);
    boolean madeEarlier = query.number("id") < firstQueryId;
    String rebuild =
        " Build it inside the test from the test's own SparkSession, or make it a temporary view in @BeforeAll and read that.";
    if (madeEarlier) {
      refuse(
          "This Dataset was made in the session of the test class, so it would be planned without what this test sets",
          loan.differences(),
          rebuild);
      if (ran && SizeRules.wasPlannedOnLoan(query)) {
        throw new IllegalArgumentException(
            "This Dataset of the test class keeps the plan that it got with an earlier test's sizes or settings."
                + rebuild);
      }
    }
    if (loan.hasStaleCaches()) {
      refuse(
          "The session of the test class has cached Datasets, which were planned without what this test sets",
          loan.differences(),
          USE_OWN);
    }
    Map<String, String> missing =
        SparkSettings.missingFrom(Sessions.settings(session), loan.notLent(Sessions.settings(own)));
    refuse(
        "This query is in the session of the test class, which cannot take on what this test sets",
        differences(missing, own, session),
        USE_OWN);
  }

  private void requireOfOther(SparkObject query) {
    SparkSession session = Sessions.sessionOf(query);
    Map<String, String> ours = Sessions.settings(own);
    Map<String, String> theirs = Sessions.settings(session);
    Map<String, String> settings = SparkSettings.missingFrom(theirs, ours);
    if (!EndedSessions.include(session)) {
      refuse(
          "This query is in a session that is not this test's, such as one from a @MethodSource or a static field. They differ in",
          differences(settings, own, session),
          USE_OWN);
      return;
    }
    SparkSettings.missingFrom(ours, theirs).forEach(settings::putIfAbsent);
    refuse(
        "This query is in the session of an earlier test, which a static field or a lazy val may have kept. It differs from this test's in",
        differences(settings, own, session),
        USE_OWN);
    refuse(
        "This query is in the session of an earlier test, and reads tables that ended with that test",
        Trees.allLeaves(query.get("analyzed")).stream()
            .flatMap(leaf -> Tables.of(leaf).stream())
            .filter(
                table ->
                    !table.identifier().isEmpty()
                        || table.paths().stream().anyMatch(Scratch::holds))
            .map(Table::name)
            .collect(toSet()),
        USE_OWN);
  }

  private static void refuse(String problem, Set<String> causes, String fix) {
    if (!causes.isEmpty()) {
      throw new IllegalArgumentException(
          problem
              + ": "
              + causes.stream().limit(10).collect(joining(", "))
              + (causes.size() > 10 ? " and more." : ".")
              + fix);
    }
  }
}
