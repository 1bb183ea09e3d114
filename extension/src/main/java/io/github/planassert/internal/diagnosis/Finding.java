package io.github.planassert.internal.diagnosis;

import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Location;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Size;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One hazard at one place in a plan.
 *
 * @param subject what it concerns, such as a table or a hint
 * @param location the line that causes it
 * @param sinceFormat the oldest format of baselines that records it
 */
public record Finding(
    Hazard hazard,
    String subject,
    Node node,
    Optional<Location> location,
    int sinceFormat,
    Supplier<Explanation> explanation) {
  /** One of the kinds that every baseline format records, on the line of its node. */
  public Finding(Hazard hazard, String subject, Node node, Supplier<Explanation> explanation) {
    this(hazard, subject, node, node.location(), 1, explanation);
  }

  /** One of the kinds that format 2 added. */
  public static Finding at(
      Optional<Location> location,
      Hazard hazard,
      String subject,
      Node node,
      String why,
      String remedy) {
    return new Finding(hazard, subject, node, location, 2, () -> Explanation.of(why, remedy));
  }

  /** The same, as one that a later format added. */
  public Finding since(int format) {
    return new Finding(hazard, subject, node, location, format, explanation);
  }

  /** The declared bytes that flow into its node. */
  public double bytes() {
    return Volumes.into(
        hazard == Hazard.OVERSIZED_BROADCAST && node instanceof Join join
            ? join.broadcastSide().orElseThrow().node()
            : node);
  }

  /** Such as {@code SMALL_FILES (out) on 2.0 TiB at Job.java:9}. */
  @Override
  public String toString() {
    return hazard
        + " ("
        + subject
        + ")"
        + (bytes() > 0 ? " on " + Size.format(bytes()) : "")
        + location.map(place -> " at " + place).orElse("");
  }
}
