package io.github.planassert.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.SparkLocal;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

@SparkLocal
class OtherExtensionsTest {
  /** Stands for Mockito's. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Mock {}

  static class Mocks implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.isAnnotated(Mock.class);
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return null;
    }
  }

  @Test
  @ExtendWith(Mocks.class)
  void aMockedSessionIsLeftToItsOwnExtension(@Mock SparkSession mocked, SparkSession real) {
    assertThat(mocked).isNull();
    assertThat(real).isSameAs(SparkSession.active());
  }

  @Test
  @SparkLocal(
      conf =
          "spark.sql.catalog.spark_catalog2=org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog")
  void aCatalogMayHaveAnyName(SparkSession spark) {
    assertThat(spark.conf().get("spark.sql.catalog.spark_catalog2")).endsWith("JDBCTableCatalog");
  }
}
