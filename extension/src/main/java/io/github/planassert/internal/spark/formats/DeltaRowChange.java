package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.plan.BlindSpot;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.types.StructType;

/** A MERGE, UPDATE or DELETE on a Delta table. */
record DeltaRowChange(SparkObject command) implements Format.RowChange {
  private static final BlindSpot NO_REWRITE =
      new BlindSpot(
          "no row of the fixture matched, so Delta skipped the query that rewrites the table's files",
          "a row in the target table that the statement matches");

  @Override
  public List<SparkObject> conditionsOnTarget() {
    if (isMerge() && has("notMatchedBySourceClauses")) {
      return List.of();
    }
    Set<Long> target = Trees.outputIds(command.get("target"));
    return command.find("condition").stream()
        .flatMap(condition -> Trees.conjuncts(condition).stream())
        .filter(
            term ->
                term.flag("deterministic")
                    && target.containsAll(Trees.ids(term.list("references"))))
        .toList();
  }

  @Override
  public Optional<BlindSpot> skipped(List<SparkObject> queries, boolean wrote) {
    boolean skipped;
    if (isMerge()) {
      // One query finds the matching files, and another rewrites them.
      skipped =
          !onlyInserts()
              && queries.stream()
                      .filter(
                          query ->
                              DeltaLake.pickedFiles(query)
                                  .anyMatch(index -> !index.list("addFiles").isEmpty()))
                      .count()
                  < 2;
    } else {
      skipped =
          !wrote
              && !(command.is("DeleteCommand")
                  && (dropsWholePartitions()
                      || queries.stream().anyMatch(DeltaRowChange::marksRows)));
    }
    return skipped ? Optional.of(NO_REWRITE) : Optional.empty();
  }

  @Override
  public List<SparkObject> queries() {
    SparkObject target =
        conditionsOnTarget().stream()
            .reduce(
                command.get("target"),
                (rows, term) -> SparkObject.create("catalyst.plans.logical.Filter", term, rows));
    if (!isMerge()) {
      return command.is("DeleteCommand") && dropsWholePartitions() ? List.of() : List.of(target);
    }
    if (onlyInserts()) {
      return List.of(joined(target, SparkObject.module("catalyst.plans.LeftAnti")));
    }
    SparkObject matches =
        SparkObject.create(
            "catalyst.plans.logical.Project",
            List.of(),
            joined(target, SparkObject.module("catalyst.plans.Inner")));
    return List.of(
        matches,
        joined(
            target,
            has("notMatchedClauses") || has("notMatchedBySourceClauses")
                ? SparkObject.module("catalyst.plans.FullOuter")
                : SparkObject.module("catalyst.plans.RightOuter")));
  }

  @Override
  public Format.Writer writer() {
    return new DeltaLake();
  }

  private SparkObject joined(SparkObject target, SparkObject type) {
    return SparkObject.create(
        "catalyst.plans.logical.Join",
        command.get("source"),
        target,
        type,
        Scala.option(command.get("condition")),
        SparkObject.module("catalyst.plans.logical.JoinHint").get("NONE"));
  }

  private boolean isMerge() {
    return command.is("MergeIntoCommand");
  }

  private boolean onlyInserts() {
    return !has("matchedClauses") && !has("notMatchedBySourceClauses");
  }

  private boolean has(String clauses) {
    return !command.list(clauses).isEmpty();
  }

  private boolean dropsWholePartitions() {
    List<String> partitions =
        Trees.leaves(command.get("target")).stream()
            .flatMap(leaf -> DeltaLake.indexOf(leaf).stream())
            .flatMap(
                index ->
                    Arrays.stream(index.get("partitionSchema").as(StructType.class).fieldNames()))
            .toList();
    return command.find("condition").stream()
        .flatMap(condition -> condition.list("references").stream())
        .allMatch(column -> partitions.stream().anyMatch(column.string("name")::equalsIgnoreCase));
  }

  private static boolean marksRows(SparkObject query) {
    return Trees.leaves(query).stream().anyMatch(new DeltaLake()::isFileList);
  }
}
