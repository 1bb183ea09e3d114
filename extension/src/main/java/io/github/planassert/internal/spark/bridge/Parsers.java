package io.github.planassert.internal.spark.bridge;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.catalyst.parser.ParserInterface;

/** Catalogs have no hook, but every name that they are asked for has been through the parser. */
public final class Parsers {
  private Parsers() {}

  /** The parser, which first shows each statement, query and name to the listener. */
  public static ParserInterface watched(ParserInterface parser, Consumer<String> listener) {
    return (ParserInterface)
        Proxy.newProxyInstance(
            parser.getClass().getClassLoader(),
            ClassUtils.getAllInterfaces(parser.getClass()).toArray(Class<?>[]::new),
            (proxy, method, arguments) -> {
              if (arguments != null
                  && arguments[0] instanceof String text
                  && method.getName().matches("parse(Plan.*|Query|.*Identifier)")) {
                listener.accept(text);
              }
              try {
                return method.invoke(parser, arguments);
              } catch (InvocationTargetException thrownByParser) {
                throw requireNonNull(thrownByParser.getCause());
              }
            });
  }
}
