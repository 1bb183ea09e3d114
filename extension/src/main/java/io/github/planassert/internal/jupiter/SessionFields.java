package io.github.planassert.internal.jupiter;

import io.github.planassert.SparkLocal;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** Fills the fields marked {@link SparkLocal.Session}. */
final class SessionFields {
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return AnnotationSupport.findAnnotatedFields(type, SparkLocal.Session.class);
        }
      };

  private SessionFields() {}

  /**
   * Fills the fields of the context's class and instances. The session is opened only if needed.
   */
  static void fill(ExtensionContext context, Supplier<SparkSession> session) {
    fill(context.getRequiredTestClass(), null, session);
    context
        .getTestInstances()
        .ifPresent(
            instances ->
                instances
                    .getAllInstances()
                    .forEach(instance -> fill(instance.getClass(), instance, session)));
  }

  /** Fills the static fields of a class, and with an instance its other fields too. */
  static void fill(Class<?> type, @Nullable Object instance, Supplier<SparkSession> session) {
    for (Field field : FIELDS.get(type)) {
      if (!field.getType().isAssignableFrom(SparkSession.class)
          || Modifier.isFinal(field.getModifiers())) {
        throw new ExtensionConfigurationException(
            "@SparkLocal.Session is on "
                + field
                + ". The field must be a SparkSession, and not final.");
      }
      if (instance != null || isStatic(field)) {
        try {
          field.setAccessible(true);
          field.set(instance, session.get());
        } catch (IllegalAccessException e) {
          throw new ExtensionConfigurationException("Cannot set " + field + ".", e);
        }
      }
    }
  }

  private static boolean isStatic(Field field) {
    return Modifier.isStatic(field.getModifiers());
  }
}
