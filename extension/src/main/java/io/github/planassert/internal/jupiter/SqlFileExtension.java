package io.github.planassert.internal.jupiter;

import io.github.planassert.SqlFileTest;
import io.github.planassert.internal.run.SqlFiles;
import io.github.planassert.internal.spark.session.SqlScript;
import io.github.planassert.internal.text.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Makes the tests of a {@link SqlFileTest}. */
public final class SqlFileExtension implements TestTemplateInvocationContextProvider {
  private static final Namespace NAMESPACE = Namespace.create(SqlFileExtension.class);

  /** The name of the file that the test was made for, without its ending. */
  static Optional<String> fileOf(ExtensionContext context) {
    return Optional.ofNullable(context.getStore(NAMESPACE).get("file", String.class));
  }

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return AnnotationSupport.isAnnotated(context.getTestMethod(), SqlFileTest.class);
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    SqlFileTest annotation =
        AnnotationSupport.findAnnotation(context.getTestMethod(), SqlFileTest.class).orElseThrow();
    return SqlFiles.of(annotation, context.getRequiredTestClass()).entrySet().stream()
        .map(file -> new OneFile(annotation.value(), file.getKey(), file.getValue()));
  }

  private record OneFile(String folder, String name, Path file)
      implements TestTemplateInvocationContext, BeforeEachCallback, ParameterResolver {
    @Override
    public String getDisplayName(int index) {
      return name + SqlFiles.ENDING;
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
      context.getStore(NAMESPACE).put("file", name);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Dataset.class
          && parameter.getDeclaringExecutable().equals(context.getRequiredTestMethod());
    }

    @Override
    public Dataset<Row> resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return new SqlScript(folder + "/" + name + SqlFiles.ENDING, TextFiles.read(file))
          .run(Scopes.of(context).session());
    }
  }
}
