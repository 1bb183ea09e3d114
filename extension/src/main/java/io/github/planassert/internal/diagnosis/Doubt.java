package io.github.planassert.internal.diagnosis;

import io.github.planassert.plan.Node;
import java.util.List;

/**
 * A verdict that production could reach differently, from other sizes.
 *
 * @param reason completes "cannot tell: ..."
 */
public record Doubt(String reason, List<Node> nodes, Explanation explanation) {}
