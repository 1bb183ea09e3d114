package com.acme

import org.apache.spark.sql.SparkSession
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

class LazySessionSuite {
  lazy val spark: SparkSession =
    SparkSession.builder().master("local[2]").config("spark.ui.enabled", false).getOrCreate()

  @Test def startsAVisitAfterAPause(): Unit = assertEquals(2L, visits(0, 10, 100))

  @Test def oneClickIsOneVisit(): Unit = assertEquals(1L, visits(5))

  private def visits(times: Int*): Long = {
    import spark.implicits._
    val clicks = times.map(time => Seq(("a", time)).toDF("user", "time")).reduce(_ union _)
    Sessionize(clicks, Seq(("a", "free")).toDF("user", "plan")).head().getAs[Long]("visits")
  }
}
