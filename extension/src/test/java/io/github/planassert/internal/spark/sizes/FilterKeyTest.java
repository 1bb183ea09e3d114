package io.github.planassert.internal.spark.sizes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterKeyTest {
  private static final List<String> COLUMNS = List.of("day", "hour", "shop");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (day#1 = 3), (shop#2 = a)                       | isnotnull(day#9), (shop#8 = a), (day#9 = 3)     | same
          (day#1 = 3), dynamicpruningexpression(shop#2 IN dynamicpruning#7) | (day#9 = 3)                   | same
          (day#1 = 3)                                     | (day#1 = 4)                                     | other
          (day#1 = 2026-01-01)                            | (day#1 = 2026-05-31)                            | other dates
          (day#1 = 20260101)                              | (day#1 = 20260531)                              | other dates
          (day#1 >= 2026-01-01), (day#1 < 2026-01-08)     | (day#1 >= 2026-02-25), (day#1 < 2026-03-04)     | other dates
          (day#1 >= 2026-01-01), (day#1 < 2026-01-08)     | (day#1 >= 2026-01-01), (day#1 < 2026-12-08)     | other
          (day#1 >= 2026-01-01)                           | (day#1 >= 2020-01-01)                           | other
          (day#1 = 2026-01-01), (shop#2 = a)              | (day#1 = 2026-01-02), (shop#2 = b)              | other
          day#1 INSET 1, 2, shop#2 INSET 3, 4             | day#1 INSET 1, 4, shop#2 INSET 3, 2             | other
          """)
  void tellsFiltersApart(String one, String other, String expected) {
    FilterKey first = FilterKey.ofCatalyst(one, COLUMNS);
    FilterKey second = FilterKey.ofCatalyst(other, COLUMNS);

    assertThat(first.shape()).isEqualTo(second.shape());
    assertThat(
            first.equals(second)
                ? "same"
                : first.text().equals(second.text()) ? "other dates" : "other")
        .isEqualTo(expected);
  }

  @Test
  void noLiteralGetsIntoAShape() {
    assertThat(
            FilterKey.ofCatalyst("(shop#2 = a), secret#1 = b), shop#2 IN (secret#3,c)", COLUMNS)
                .shape())
        .doesNotContain("secret");
    assertThat(FilterKey.ofIceberg("shop = 'a, secret = b', day >= 20454").shape())
        .isEqualTo("day >= ? AND shop = ?");
    assertThat(FilterKey.ofIceberg("shop = 'it's, secret = b'").shape()).doesNotContain("secret");
  }
}
