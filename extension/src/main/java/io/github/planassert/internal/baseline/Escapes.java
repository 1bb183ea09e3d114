package io.github.planassert.internal.baseline;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the ASCII characters that a format reserves as {@code %} and two hex digits. */
final class Escapes {
  private static final Pattern ESCAPE = Pattern.compile("%([0-7][0-9A-F])");

  private Escapes() {}

  static String encode(String text, Pattern reserved) {
    return reserved
        .matcher(text)
        .replaceAll(
            found ->
                "%" + HexFormat.of().withUpperCase().toHexDigits((byte) found.group().charAt(0)));
  }

  static String decode(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))));
  }
}
