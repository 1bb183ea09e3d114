package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.places.UserFrames;
import io.github.planassert.internal.spark.sizes.DeclaredSizes;
import io.github.planassert.internal.spark.snapshot.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What the guard is told about a test.
 *
 * @param tables the files that may have production's columns and layout, nearest first
 * @param settings production's
 * @param isStray whether a call comes from a test that has been given up, and still runs
 */
public record Guarding(
    CodeUnderTest code,
    DeclaredSizes sizes,
    List<Snapshot> tables,
    Map<String, String> settings,
    Predicate<UserFrames> isStray) {}
