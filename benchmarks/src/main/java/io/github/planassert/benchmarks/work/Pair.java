package io.github.planassert.benchmarks.work;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A job before and after a change. */
record Pair(String name, Form before, Form after) {
  /** Shuffled by a fixed seed. The weights are fitted to the first half. */
  static List<Pair> all() {
    List<Pair> pairs = new ArrayList<>(SqlPairs.all());
    pairs.addAll(CodePairs.all());
    Collections.shuffle(pairs, new Random(1));
    return pairs;
  }
}
