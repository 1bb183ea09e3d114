package io.github.planassert.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Something that a query reads or writes.
 *
 * @param name a short name for messages
 * @param identifier the parts of its full catalog name; empty if it has none
 * @param paths its folder, then any other paths that it was read by; empty if it has none
 */
public record Table(String name, List<String> identifier, List<String> paths) {
  /** The folder in which a copy of a fixture stands under the whole path of its original. */
  public static final String COPIES = "external";

  private static final Pattern START = Pattern.compile("file:/*(?=/)|\\./");

  private static final Pattern VOLATILE =
      Pattern.compile(
          "\\p{XDigit}{8}([-_]?\\p{XDigit}{4}){3}[-_]?\\p{XDigit}{12}|\\d{4}-\\d\\d-\\d\\d|\\d{6,}");

  public Table {
    identifier = List.copyOf(identifier);
    paths = List.copyOf(paths);
  }

  /** A name that no other table has. */
  public String fullName() {
    if (!identifier.isEmpty()) {
      return String.join(".", identifier);
    }
    return paths.isEmpty() ? name : paths.get(0);
  }

  /** Whether the text names this table in any way that a test may. */
  public boolean isCalled(String text, boolean caseSensitive) {
    if (isPattern(text)) {
      return text.equals("*")
          || endsLike(String.join(".", identifier), text.replace("`", ""), "\\.", caseSensitive)
          || paths.stream().anyMatch(path -> endsLike(path, plainPath(text), "/", caseSensitive));
    }
    return hasName(text, caseSensitive)
        || hasPath(text, caseSensitive)
        || (identifier.isEmpty() && name.equals(text));
  }

  /**
   * In a pattern, {@code *} stands for any text within one part of a name or path, and {@code **}
   * for any text at all.
   */
  public static boolean isPattern(String text) {
    return text.contains("*");
  }

  /** Whether the text is this table's catalog name or its last parts. */
  public boolean hasName(String text, boolean caseSensitive) {
    return endsWith(String.join(".", identifier), text.replace("`", ""), '.', caseSensitive);
  }

  /** Whether the text is one of this table's paths or its last segments. */
  public boolean hasPath(String text, boolean caseSensitive) {
    String suffix = plainPath(text);
    return paths.stream()
        .anyMatch(
            path ->
                endsWith(path, suffix, '/', caseSensitive)
                    || (suffix.startsWith("/")
                        && endsWith(path, COPIES + suffix, '/', caseSensitive)));
  }

  /** A name or path with a star for each part that changes between runs, such as a date. */
  public static String steady(String text) {
    return VOLATILE.matcher(text).replaceAll("*");
  }

  /** A path as {@link #paths()} spells it: forward slashes, and no {@code file:} scheme. */
  public static String plainPath(String path) {
    String plain = path.replace('\\', '/');
    Matcher prefix = START.matcher(plain);
    int start = prefix.lookingAt() ? prefix.end() : 0;
    int end = plain.length();
    while (end > start + 1 && plain.charAt(end - 1) == '/') {
      end--;
    }
    return plain.substring(start, end);
  }

  private static boolean endsLike(
      String whole, String pattern, String separator, boolean caseSensitive) {
    String body =
        Pattern.compile("\\*{2,}|\\*|[^*]+")
            .matcher(pattern)
            .results()
            .map(MatchResult::group)
            .map(
                part ->
                    part.equals("*")
                        ? "[^" + separator + "]*"
                        : part.startsWith("*") ? ".*" : Pattern.quote(part))
            .collect(joining());
    return !whole.isEmpty()
        && Pattern.compile(
                "(^|" + separator + ")" + body + "$",
                caseSensitive ? 0 : Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
            .matcher(whole)
            .find();
  }

  private static boolean endsWith(String whole, String end, char separator, boolean caseSensitive) {
    int start = whole.length() - end.length();
    return !end.isEmpty()
        && whole.regionMatches(!caseSensitive, start, end, 0, end.length())
        && (start == 0 || whole.charAt(start - 1) == separator);
  }
}
