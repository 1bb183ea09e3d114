package io.github.planassert.internal.run;

import org.jspecify.annotations.Nullable;

/**
 * What a test is called.
 *
 * @param id differs between any two tests, and between the runs of a parameterized one
 * @param sqlFile the name of the SQL file that the test was made for, or null
 * @param repeated whether its method runs more than once, so that it cannot name a baseline
 */
public record TestName(
    String id, String className, String method, @Nullable String sqlFile, boolean repeated) {}
