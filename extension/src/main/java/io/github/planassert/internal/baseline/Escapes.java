package io.github.planassert.internal.baseline;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the characters that a format reserves as {@code %} and two hex digits for each byte. */
final class Escapes {
  private static final Pattern ESCAPE = Pattern.compile("(?:%[0-9A-F]{2})++");
  private static final HexFormat BYTES = HexFormat.of().withPrefix("%").withUpperCase();

  private Escapes() {}

  static String encode(String text, Pattern reserved) {
    return reserved
        .matcher(text)
        .replaceAll(found -> BYTES.formatHex(found.group().getBytes(UTF_8)));
  }

  static String decode(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement(new String(BYTES.parseHex(found.group()), UTF_8)));
  }
}
