package io.github.planassert.internal.model;

import io.github.planassert.plan.Location;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the query said before the optimizer rewrote it.
 *
 * @param joins how many joins it wrote out
 * @param caches how many Datasets its session had cached
 * @param declaredTables the tables that the test declared a size for, as it named them
 * @param actualTables those whose data it declared to be the real thing; {@code "*"} stands for all
 * @param computations in a captured job, those that no cache holds, outermost first
 * @param returnsLists whether its result has an array or a map
 * @param growth how a loop has blown it up, or null
 * @param streaming what it keeps between micro-batches, or null if it is no stream
 */
public record Query(
    List<Source> sources,
    List<Hint> hints,
    int joins,
    int caches,
    List<String> declaredTables,
    List<String> actualTables,
    List<Computation> computations,
    boolean returnsLists,
    @Nullable Growth growth,
    @Nullable Streaming streaming,
    List<Gap> gaps) {
  /**
   * A step that is worth not repeating.
   *
   * @param id equal for those of one job that give the same rows
   * @param within the ids of the joins and aggregates that it is part of
   * @param tables the full names of the tables that it reads
   */
  public record Computation(
      int id,
      Computation.Kind kind,
      Set<Integer> within,
      Set<String> tables,
      Optional<Location> location) {
    public enum Kind {
      JOIN,
      AGGREGATE,
      WINDOW,
      SORT,
      UDF,
      LAMBDA;

      public boolean isMajor() {
        return this == JOIN || this == AGGREGATE;
      }

      public String noun() {
        return this == UDF ? name() : name().toLowerCase(Locale.ROOT);
      }
    }
  }

  /**
   * What a loop has made of a query.
   *
   * @param operator what it repeats: {@code Project}, {@code Union} or {@code Join}
   * @param times how often, or if it doubles the plan, how many copies there are
   */
  public record Growth(String operator, int times, boolean doubles, Optional<Location> location) {}

  /**
   * What a stream remembers.
   *
   * @param watermarks the columns that the query gives one
   */
  public record Streaming(List<String> watermarks, List<State> state) {}

  /**
   * An operator that holds rows from one micro-batch to the next.
   *
   * @param bounded whether a watermark or a timeout lets it forget them
   */
  public record State(State.Kind kind, boolean bounded, Optional<Location> location) {
    /** What the rows are held for. */
    public enum Kind {
      AGGREGATE,
      DEDUPLICATE,
      JOIN,
      CUSTOM
    }
  }

  public Query {
    computations = List.copyOf(computations);
    sources = List.copyOf(sources);
    hints = List.copyOf(hints);
    declaredTables = List.copyOf(declaredTables);
    actualTables = List.copyOf(actualTables);
  }
}
