package io.github.planassert.internal.baseline;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a baseline lies within the baseline folder.
 *
 * @param name what tells the baselines of one method apart; empty for none
 */
public record BaselineName(String className, String method, String name) {
  /** The ending of a baseline file. */
  public static final String ENDING = ".plan";

  /** What Windows forbids in a name: some characters, and a device's name before the first dot. */
  private static final Pattern RESERVED =
      Pattern.compile("[%<>:\"/\\\\|?*\\p{Cntrl}]|^(?=(?i:con|prn|aux|nul|com\\d|lpt\\d)(\\.|$)).");

  /** File systems allow 255 bytes, and a character can take three. */
  private static final int LONGEST_ASCII = 150;

  private static final int LONGEST_OTHER = 70;

  /** The path, with a forward slash. */
  public String path() {
    return safe(className) + "/" + safe(name.isEmpty() ? method : method + "." + name) + ENDING;
  }

  /** The test that a file belongs to; empty if it is not where baselines are put. */
  public static Optional<BaselineName> ofPath(String path) {
    Matcher parts = Pattern.compile("([^/]+)/([^/.]+)(?:\\.([^/]+))?\\.plan").matcher(path);
    return parts.matches()
        ? Optional.of(
            new BaselineName(
                Escapes.decode(parts.group(1)),
                Escapes.decode(parts.group(2)),
                Escapes.decode(Objects.requireNonNullElse(parts.group(3), ""))))
        : Optional.empty();
  }

  /** Such as {@code RevenueTest.byCountry}. */
  public String title() {
    return className.substring(className.lastIndexOf('.') + 1)
        + "."
        + method
        + (name.isEmpty() ? "" : " [" + name + "]");
  }

  private static String safe(String text) {
    String escaped = Escapes.encode(text, RESERVED);
    int longest =
        escaped.chars().allMatch(character -> character < 128) ? LONGEST_ASCII : LONGEST_OTHER;
    if (escaped.codePointCount(0, escaped.length()) <= longest) {
      return escaped;
    }
    return escaped.substring(0, escaped.offsetByCodePoints(0, longest - 10))
        + "~"
        + UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(0, 8);
  }
}
