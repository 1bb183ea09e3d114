package io.github.planassert.internal.diagnosis;

import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Node;
import java.util.function.Supplier;

/**
 * One hazard at one place in a plan.
 *
 * @param subject what it concerns, such as a table or a hint
 */
public record Finding(
    Hazard hazard, String subject, Node node, Supplier<Explanation> explanation) {}
