package io.github.planassert.internal.spark.eventlog;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The recent values of an application's accumulators. A plan may name one only after it has its
 * value.
 */
final class Counts {
  static final String ROWS = "number of output rows";

  private static final int KEPT = 100_000;

  private final Map<Long, Long> ofDriver = recent(KEPT);
  private final Map<Long, Rows> ofStages = recent(KEPT);

  /**
   * A stage that has ended well.
   *
   * @param whole whether it ran on all its partitions, as one for {@code show} does not
   * @param counters the ids of its operators' row counts
   */
  record Stage(boolean whole, long bytesRead, Set<Long> counters) {}

  /** The rows that an operator gave in a stage. */
  record Rows(long count, Stage stage) {}

  /** A map that forgets its oldest entries. */
  static <K, V> Map<K, V> recent(int most) {
    return new LinkedHashMap<>() {
      @Override
      protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > most;
      }
    };
  }

  void add(long id, long value) {
    ofDriver.put(id, value);
  }

  /**
   * Only the first stage counts: a later one that runs the operator again adds to the same total.
   */
  void add(Stage stage, Map<Long, Long> rows) {
    rows.forEach((id, count) -> ofStages.putIfAbsent(id, new Rows(count, stage)));
  }

  Optional<Long> of(PlanNode scan, String metric) {
    return Optional.ofNullable(scan.metrics().get(metric)).map(ofDriver::get);
  }

  Optional<Rows> rowsOf(PlanNode scan) {
    return Optional.ofNullable(scan.metrics().get(ROWS)).map(ofStages::get);
  }
}
