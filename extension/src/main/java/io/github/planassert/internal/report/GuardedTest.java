package io.github.planassert.internal.report;

import java.util.List;

/**
 * What the guard saw in one test method.
 *
 * @param method empty for what its class ran outside any test
 * @param queries the number of its distinct plans
 * @param unguarded the queries that are in no baseline, each with the reason
 */
public record GuardedTest(
    String className,
    String method,
    int queries,
    List<Entry.Item> hazards,
    List<String> assumedTables,
    List<String> unguarded) {}
