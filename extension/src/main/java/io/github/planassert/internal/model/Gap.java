package io.github.planassert.internal.model;

import java.util.Locale;

/**
 * Something about production that could change a verdict, and that the test cannot reproduce.
 *
 * @param table its full name; empty for a setting
 */
public record Gap(Gap.Kind kind, String table, String reason, String remedy) {
  /** What is not known. */
  public enum Kind {
    /** Whether the table has further columns. */
    COLUMNS,
    /** What it is partitioned by. */
    PARTITIONS,
    /** How its rows are bucketed, grouped or sorted. */
    LAYOUT,
    /** How its source plans anything. */
    FORMAT,
    /** The value of a setting that steers joins. */
    SETTING;

    /** As a sizes file spells it. */
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
