package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.sizes.DeclaredSizes;
import java.util.Map;

/**
 * What the guard is told about a test.
 *
 * @param settings production's, from a snapshot
 */
public record Guarding(CodeUnderTest code, DeclaredSizes sizes, Map<String, String> settings) {}
