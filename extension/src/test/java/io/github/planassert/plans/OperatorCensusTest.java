package io.github.planassert.plans;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.read.KnownOperators;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

class OperatorCensusTest {
  @Test
  void everyOperatorInSparksJarsIsClassified() throws IOException, URISyntaxException {
    Class<?> plan = SparkObject.requireClass("execution.SparkPlan");
    List<Class<?>> operators = new ArrayList<>();
    try (JarFile jar =
        new JarFile(new File(plan.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
      jar.stream()
          .map(JarEntry::getName)
          .filter(name -> name.endsWith(".class"))
          .flatMap(
              name ->
                  SparkObject.findClass(name.replaceFirst("\\.class$", "").replace('/', '.'))
                      .stream())
          .filter(type -> plan.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers()))
          .forEach(operators::add);
    }
    assertThat(operators)
        .hasSizeGreaterThan(100)
        .filteredOn(operator -> KnownOperators.sightOf(operator) == KnownOperators.Sight.UNKNOWN)
        .isEmpty();
  }
}
