package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.assertThatPlan;

import io.github.planassert.PlanAssert;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSizes;
import org.apache.spark.sql.SparkSession;

/** Empty tables at production sizes, which are quick to set up and plan as large ones do. */
@SparkLocal(setup = "shop.sql")
@TableSizes("shop-sizes.json")
abstract class Shop {
  static final String LOOKUP = "orders o JOIN countries c ON o.country_id = c.code";
  static final String LARGE = "orders o JOIN customers u ON o.customer_id = u.cust_id";

  @SparkLocal.Session SparkSession spark;

  PlanAssert plan(String sql) {
    return assertThatPlan(spark.sql(sql));
  }

  PlanAssert from(String tables) {
    return plan("SELECT * FROM " + tables);
  }

  PlanAssert hinted(String hints, String tables) {
    return plan("SELECT /*+ " + hints + " */ * FROM " + tables);
  }
}
