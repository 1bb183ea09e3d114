package io.github.planassert.internal.spark.bridge;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads sizes such as {@code 10MB}. As in Spark, every unit is a power of 1024. */
public final class ByteSizes {
  private static final Pattern SIZE =
      Pattern.compile(
          "(\\d{1,30}(?:\\.\\d{1,30})?)[\\s\\h]*(?:([kmgtp])(?:i?b)?|b)?",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern AMBIGUOUS =
      Pattern.compile(
          "(\\d[\\d.]{0,40},\\d[\\d.,]{0,40}|[1-9]\\d{0,2}(\\.\\d{3}){1,9})[\\s\\h]*[a-zA-Z]{0,3}");

  private ByteSizes() {}

  /**
   * The bytes that the text stands for.
   *
   * @param place where the text was found, for the error
   */
  public static long parse(String text, String place) {
    if (AMBIGUOUS.matcher(text.strip()).matches()) {
      throw new IllegalArgumentException(
          place
              + ": \""
              + text
              + "\" is ambiguous, since countries differ in what a point or a comma means there. Leave out thousands separators, and write a fraction with a point and one, two or four digits: 1000MB or 1.5GB.");
    }
    Matcher size = SIZE.matcher(text.strip());
    if (!size.matches()) {
      throw new IllegalArgumentException(
          place
              + ": \""
              + text
              + "\" is "
              + (text.strip().startsWith("-") ? "negative" : "not a size")
              + ". Write a number of bytes, or a number with a unit from KB to PB, such as 40KB, 1.5GB or 2TB.");
    }
    int power =
        size.group(2) == null ? 0 : "kmgtp".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
    BigInteger bytes =
        new BigDecimal(size.group(1))
            .multiply(BigDecimal.valueOf(1024).pow(power))
            .setScale(0, RoundingMode.HALF_UP)
            .toBigInteger();
    if (bytes.bitLength() > 62) {
      throw new IllegalArgumentException(
          place + ": \"" + text + "\" is too large. The limit is 4096PB.");
    }
    return bytes.longValueExact();
  }
}
