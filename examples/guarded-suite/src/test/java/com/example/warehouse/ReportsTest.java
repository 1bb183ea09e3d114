package com.example.warehouse;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class ReportsTest extends SparkTestBase {
  @Test
  void findsEachCustomersLargestSale() {
    assertEquals(List.of("1 9", "2 7"), rowsOf(Reports.largestSales(fixture("sales"))));
  }

  @Test
  void findsStoresWithoutSales() {
    assertEquals(List.of("3"), rowsOf(Reports.idleStores(fixture("stores"), fixture("sales"))));
  }
}
