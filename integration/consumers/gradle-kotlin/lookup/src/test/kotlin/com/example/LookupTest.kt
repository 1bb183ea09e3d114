package com.example

import io.github.planassert.PlanAssertions.assertThatPlan
import io.github.planassert.PlanAssertions.assertThatPlans
import io.github.planassert.SparkLocal
import io.github.planassert.TableSize
import org.apache.spark.sql.SparkSession
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

@SparkLocal(adaptive = [false])
@TableSize(table = "orders", size = "2TB")
@TableSize(table = "countries", size = "1MB")
class LookupTest {
    @SparkLocal.Session lateinit var spark: SparkSession

    @Test
    fun `broadcasts the lookup`() {
        val joined = spark.range(100).alias("orders").join(spark.range(5).alias("countries"), "id")

        assertThatPlan(joined).matchesBaseline().usesBroadcastHashJoin().buildsRight()
        assertThrows<AssertionError> { assertThatPlan(joined).broadcasts("orders") }
    }
}

@SparkLocal
class LookupTestOfAJob {
    @Test
    fun counts(spark: SparkSession) {
        assertThatPlans(spark) { spark.range(9).count() }.matchesBaseline()
    }
}
