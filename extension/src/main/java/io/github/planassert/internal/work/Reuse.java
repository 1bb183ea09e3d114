package io.github.planassert.internal.work;

import io.github.planassert.internal.baseline.Baseline;
import io.github.planassert.internal.baseline.Fact;
import io.github.planassert.internal.baseline.Kind;
import io.github.planassert.internal.baseline.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds where the rows come from that a job makes once and uses again. */
final class Reuse {
  private final Map<List<Object>, List<Step>> sources = new HashMap<>();
  private final Set<Step> spared = new HashSet<>();
  private final Set<String> filled = new HashSet<>();
  private int hits;

  Reuse(Baseline job) {
    job.queries().stream()
        .filter(Step::isHandedOn)
        .flatMap(query -> query.flatten().stream())
        .forEach(this::noteFill);
    Set<String> cachedRdds = new HashSet<>();
    for (Step step : job.steps()) {
      if (step.is(Kind.RDD)
          && step.name().equals("cache")
          && !spared.contains(step)
          && !cachedRdds.add(step.text())) {
        hits++;
        spared.addAll(step.flatten());
      }
      if (step.is(Kind.CACHE)
          ? !step.inputs().isEmpty()
          : step.is(Kind.SHUFFLE) || step.is(Kind.BROADCAST) || step.is(Kind.RDD_SHUFFLE)) {
        sources.computeIfAbsent(keyOf(step.kind(), step), unused -> new ArrayList<>()).add(step);
      }
    }
  }

  /**
   * Each Dataset that the code hands on shows the plan behind its cache, since any of them may be
   * read first.
   */
  private void noteFill(Step step) {
    if (step.is(Kind.CACHE)
        && !step.inputs().isEmpty()
        && !spared.contains(step)
        && !filled.add(step.inputs().get(0).text())) {
      spared.addAll(step.inputs().get(0).flatten());
    }
  }

  /** Whether it lies behind a cache that an earlier action has filled. */
  boolean isSpared(Step step) {
    return spared.contains(step);
  }

  int hitsOfRddCaches() {
    return hits;
  }

  /** The steps that may have filled a cache, or made a reused exchange. */
  List<Step> sourcesOf(Step reader) {
    return sources
        .getOrDefault(keyOf(reader.one(Fact.REUSES).orElse(reader.kind()), reader), List.of())
        .stream()
        .filter(
            source ->
                reader.get(Fact.BY).isEmpty() || reader.get(Fact.BY).equals(source.get(Fact.BY)))
        .filter(source -> !source.flatten().contains(reader))
        .toList();
  }

  private static List<Object> keyOf(Kind kind, Step step) {
    return List.of(kind, kind == Kind.CACHE ? step.name() : step.tables(), step.get(Fact.AFTER));
  }
}
