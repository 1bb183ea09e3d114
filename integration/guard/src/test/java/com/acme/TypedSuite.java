package com.acme;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class TypedSuite {
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark = Sparks.builder().getOrCreate();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void findsThePeak(int count) {
    assertEquals(count, Meters.peaks(readings(count)).collectAsList().get(0).getValue());
  }

  @Test
  void countsMeters() {
    assertEquals(1, Meters.meterCount(readings(3)));
  }

  private static Dataset<Reading> readings(int count) {
    return spark.createDataset(
        IntStream.rangeClosed(1, count).mapToObj(i -> Reading.of(7, i)).toList(),
        Encoders.bean(Reading.class));
  }
}
