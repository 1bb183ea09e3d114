package io.github.planassert.internal.spark.sizes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.IntUnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Tells whether a test's filter is one that an event log showed, and holds none of its literals.
 *
 * @param shape its columns and operators, such as {@code day = ?}; empty if it keeps everything
 * @param text a checksum of its text, in which dates count from the first of them
 * @param firstDate a checksum of that date, or empty
 */
public record FilterKey(String shape, String text, String firstDate) {
  /** Stands for values that were not kept apart, and so equals no checksum. */
  public static final String ANY = "*";

  private static final Pattern ID = Pattern.compile("#\\d+L?");
  private static final Pattern KEEPS_ALL =
      Pattern.compile("(?s)isnotnull\\([^()]*\\)|[\\w.]+ IS NOT NULL|true");
  private static final Pattern AT_RUN_TIME =
      Pattern.compile("dynamicpruning|[Ss]ubquery(#| [\\w-]+#)");
  private static final Pattern COMPARISON =
      Pattern.compile("(?s)\\(?([^()]+?) (<=>|<=|>=|=|<|>|IN|INSET) .*");
  private static final Pattern ICEBERGS_COLUMN =
      Pattern.compile(
          "(?:^|\\(| (?:AND|OR) )([\\p{L}_][\\p{L}\\w.]*)(?= (?:[<>=!]|IN |NOT |IS |LIKE )|\\))");
  private static final Pattern QUOTED = Pattern.compile("'[^']*+'");
  private static final String DATES =
      "(?<![\\d.])(?:(20\\d\\d)-?([01]\\d)-?([0-3]\\d)(?:[ T](\\d\\d):(\\d\\d):(\\d\\d)(?:\\.\\d+)?)?";
  private static final Pattern DATE = Pattern.compile(DATES + ")(?!\\d)");

  /** Iceberg prints a timestamp as microseconds, and a date as days. */
  private static final Pattern ICEBERGS_DATE =
      Pattern.compile(DATES + "|(1\\d{15})|([12]\\d{4}))(?!\\d)");

  private static final long DAY = Duration.ofDays(1).toSeconds();

  /** For conditions as Catalyst prints them, with commas between. */
  public static FilterKey ofCatalyst(String conditions, Collection<String> columns) {
    List<String> terms = new ArrayList<>();
    for (String piece : split(conditions)) {
      // A set's values have commas and no brackets.
      boolean continues = !terms.isEmpty() && !ID.matcher(piece).find() && !piece.equals("true");
      terms.add(continues ? terms.remove(terms.size() - 1) + ", " + piece : piece);
    }
    terms.removeIf(
        term ->
            AT_RUN_TIME.matcher(term).find()
                || KEEPS_ALL.matcher(term).matches()
                || isDerived(term));
    return of(
        terms.stream().map(term -> ID.matcher(term).replaceAll("")).toList(),
        terms.stream()
            .map(
                term ->
                    shapeOf(
                        ID.matcher(term).replaceAll(""),
                        columns.stream().filter(column -> names(term, column))))
            .toList(),
        DATE);
  }

  /** For the filters that an Iceberg scan took, as it prints them. */
  public static FilterKey ofIceberg(String filters) {
    List<String> terms = new ArrayList<>(split(filters));
    terms.removeIf(KEEPS_ALL.asMatchPredicate());
    // Iceberg does not escape a quote in a text, so only the first column is surely one.
    boolean quotesPair = !QUOTED.matcher(filters).replaceAll("").contains("'");
    return of(
        terms,
        terms.stream()
            .limit(quotesPair ? terms.size() : 1)
            .map(term -> QUOTED.matcher(term).replaceAll("?"))
            .map(
                term ->
                    shapeOf(
                        term,
                        ICEBERGS_COLUMN
                            .matcher(term)
                            .results()
                            .limit(1)
                            .map(found -> found.group(1))))
            .toList(),
        ICEBERGS_DATE);
  }

  /**
   * For a read of partition folders, such as {@code day=1}.
   *
   * @param complete whether these are all that were read
   */
  public static FilterKey ofFolders(Collection<String> folders, boolean complete) {
    String shape =
        folders.iterator().next().replaceAll("=[^/]*", "=?")
            + (folders.size() > 1 || !complete ? "/, ..." : "/");
    FilterKey key = of(List.copyOf(folders), List.of(shape), DATE);
    return complete ? key : new FilterKey(shape, ANY, "");
  }

  /**
   * Whether Iceberg's text for conditions with this Catalyst text has no number that looks like a
   * date.
   */
  static boolean hasOnlyTrueDates(String conditions) {
    return ICEBERGS_DATE
        .matcher(ID.matcher(conditions).replaceAll(""))
        .results()
        .allMatch(date -> date.group(1) != null);
  }

  /** Whether Delta has made any of the conditions from one on the source of a generated column. */
  public static boolean hasDerived(String conditions) {
    return split(conditions).stream().anyMatch(FilterKey::isDerived);
  }

  private static boolean isDerived(String term) {
    int or = term.indexOf(" OR isnull(");
    return or > 0
        && term.equals("(" + term.substring(1, or) + " OR isnull(" + term.substring(1, or) + "))");
  }

  public boolean keepsAll() {
    return shape.isEmpty();
  }

  /** Both checksums, as the file has them. */
  public String values() {
    return firstDate.isEmpty() ? text : text + " " + firstDate;
  }

  private static FilterKey of(List<String> terms, List<String> shapes, Pattern dates) {
    String shape = shapes.stream().sorted().distinct().collect(joining(" AND "));
    String text = terms.stream().sorted().collect(joining(", "));
    if (text.contains(" more fields")) {
      return new FilterKey(shape, ANY, "");
    }
    OptionalLong first = dates.matcher(text).results().mapToLong(FilterKey::secondsOf).min();
    // How much "since a date" keeps depends on the date. How much a week keeps does not.
    List<String> dated = terms.stream().filter(dates.asPredicate()).toList();
    boolean closed =
        dated.stream().noneMatch(term -> term.contains("NOT ") || term.contains(" != "))
            && dated.stream().anyMatch(term -> term.matches("(?s).* >=? .*"))
                == dated.stream().anyMatch(term -> term.matches("(?s).* <=? .*"));
    if (first.isEmpty() || !closed) {
      return new FilterKey(shape, checksum(text, 6), "");
    }
    String relative =
        dates.matcher(text).replaceAll(date -> "+" + (secondsOf(date) - first.getAsLong()));
    return new FilterKey(
        shape, checksum(relative, 6), checksum(String.valueOf(first.getAsLong()), 4));
  }

  private static long secondsOf(MatchResult date) {
    IntUnaryOperator part = group -> Integer.parseInt(requireNonNullElse(date.group(group), "0"));
    if (date.group(1) == null) {
      return date.group(7) == null
          ? part.applyAsInt(8) * DAY
          : Long.parseLong(date.group(7)) / 1_000_000;
    }
    return LocalDate.of(part.applyAsInt(1), 1, 1)
                .plusMonths(part.applyAsInt(2) - 1L)
                .plusDays(part.applyAsInt(3) - 1L)
                .toEpochDay()
            * DAY
        + part.applyAsInt(4) * 3600L
        + part.applyAsInt(5) * 60L
        + part.applyAsInt(6);
  }

  private static boolean names(String term, String column) {
    return term.contains(column + "#")
        && Pattern.compile("(?<![\\p{L}\\w])" + Pattern.quote(column) + "#\\d")
            .matcher(term)
            .find();
  }

  private static String shapeOf(String term, Stream<String> columns) {
    String names = columns.sorted().distinct().collect(joining(", "));
    Matcher comparison = COMPARISON.matcher(term);
    return (comparison.matches() && comparison.group(1).equals(names)
        ? names.toLowerCase(Locale.ROOT) + " " + comparison.group(2).replace("INSET", "IN") + " ?"
        : "f(" + names.toLowerCase(Locale.ROOT) + ")");
  }

  /** At the commas that are in no bracket and no quotes. */
  private static List<String> split(String list) {
    String masked = QUOTED.matcher(list).replaceAll(text -> "?".repeat(text.group().length()));
    List<String> pieces = new ArrayList<>();
    int start = 0;
    int depth = 0;
    for (int i = 0; i < masked.length(); i++) {
      depth += masked.charAt(i) == '(' ? 1 : masked.charAt(i) == ')' ? -1 : 0;
      if (depth <= 0 && masked.startsWith(", ", i)) {
        pieces.add(list.substring(start, i));
        start = i + 2;
      }
    }
    pieces.add(list.substring(start));
    return pieces.stream().filter(piece -> !piece.isBlank()).toList();
  }

  /** Short, so that very many texts share one and none can be read back from it. */
  private static String checksum(String text, int digits) {
    CRC32 sum = new CRC32();
    sum.update(text.getBytes(UTF_8));
    return HexFormat.of().toHexDigits((int) sum.getValue()).substring(0, digits);
  }
}
