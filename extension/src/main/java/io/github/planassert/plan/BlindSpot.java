package io.github.planassert.plan;

/** Work that a plan does not show, so that nothing can be counted in it or ruled out of it. */
public record BlindSpot(String reason, String remedy) {}
