package io.github.planassert.internal.spark.bridge;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Nil$;

/**
 * A Spark object whose members are reached by name.
 *
 * <p>One jar serves every Spark only this way: each method that takes or returns a {@code Seq} has
 * another signature under Scala 2.12, and many classes move or gain parameters between versions.
 * Arguments may be plain objects, {@code SparkObject}s, or Java lists, which become {@code Seq}s.
 */
public final class SparkObject {
  private static final String SQL = "org.apache.spark.sql.";

  private static final Map<String, Optional<Class<?>>> CLASSES = new ConcurrentHashMap<>();
  private static final Map<String, Object> MODULES = new ConcurrentHashMap<>();

  private final Object value;
  private @Nullable Set<String> typeNames;

  private SparkObject(Object value) {
    this.value = value;
  }

  public static SparkObject of(Object value) {
    return value instanceof SparkObject wrapped ? wrapped : new SparkObject(value);
  }

  /** A Scala {@code object}, by its name under {@code org.apache.spark.sql} or its full name. */
  public static SparkObject module(String name) {
    return of(MODULES.computeIfAbsent(name, SparkObject::loadModule));
  }

  private static Object loadModule(String name) {
    return requireNonNull(Members.read(requireClass(name + "$"), null, "MODULE$"));
  }

  /** Calls a constructor; parameters past the given ones take their Scala defaults. */
  public static SparkObject create(String className, Object... arguments) {
    return of(Members.construct(requireClass(className), unwrap(arguments)));
  }

  /** Calls a static method of a library that Spark loaded, such as a table format. */
  public static SparkObject callStatic(
      SparkObject sibling, String className, String method, Object... arguments) {
    return findStatic(sibling, className, method, arguments).orElseThrow();
  }

  /** Calls a constructor of such a library. */
  public static SparkObject createBeside(
      SparkObject sibling, String className, Object... arguments) {
    return of(
        Members.construct(sibling.value.getClass().getClassLoader(), className, unwrap(arguments)));
  }

  /** Like {@link #callStatic}, for a method that may return null. */
  public static Optional<SparkObject> findStatic(
      SparkObject sibling, String className, String method, Object... arguments) {
    return Optional.ofNullable(
            Members.callStatic(
                sibling.value.getClass().getClassLoader(), className, method, unwrap(arguments)))
        .map(SparkObject::of);
  }

  public static Optional<Class<?>> findClass(String name) {
    return CLASSES.computeIfAbsent(name, SparkObject::load);
  }

  private static Optional<Class<?>> load(String name) {
    try {
      String fullName = name.startsWith("org.") ? name : SQL + name;
      return Optional.of(Class.forName(fullName, false, SparkSession.class.getClassLoader()));
    } catch (ClassNotFoundException | NoClassDefFoundError absent) {
      return Optional.empty();
    }
  }

  /** The name of a class that Spark 4 moved to the package {@code classic}. */
  public static String classic(String simpleName) {
    return findClass("classic." + simpleName).isPresent() ? "classic." + simpleName : simpleName;
  }

  public static Class<?> requireClass(String name) {
    return findClass(name).orElseThrow(() -> Members.missing("class " + name));
  }

  public Object value() {
    return value;
  }

  public <T> T as(Class<T> type) {
    return type.cast(value);
  }

  /** The simple name of the object's class. */
  public String type() {
    return Members.simpleName(value.getClass());
  }

  /** Whether the class or any supertype has this simple name. */
  public boolean is(String type) {
    if (typeNames == null) {
      typeNames = Members.typeNames(value.getClass());
    }
    return typeNames.contains(type);
  }

  public boolean isAny(String... types) {
    for (String type : types) {
      if (is(type)) {
        return true;
      }
    }
    return false;
  }

  public boolean has(String method) {
    return !Members.methods(value.getClass(), method).isEmpty();
  }

  /** Whether its class has a version of the method other than that of the named supertype. */
  public boolean overrides(String method, String supertype) {
    return Members.methods(value.getClass(), method).stream()
        .anyMatch(own -> !own.getDeclaringClass().getSimpleName().equals(supertype));
  }

  /** Calls a method that returns something. */
  public SparkObject get(String method, Object... arguments) {
    Object result = call(method, arguments);
    if (result == null) {
      throw Members.missing("result of " + type() + "." + method);
    }
    return new SparkObject(result);
  }

  /** Calls a method that may return null or an {@code Option}. */
  public Optional<SparkObject> find(String method, Object... arguments) {
    Object result = call(method, arguments);
    return result == null ? Optional.empty() : Optional.of(new SparkObject(result));
  }

  /** Like {@link #find}, for a method that only some classes or versions have. */
  public Optional<SparkObject> probe(String method) {
    return has(method) ? find(method) : Optional.empty();
  }

  /** Calls a method for its effect. */
  public void run(String method, Object... arguments) {
    Members.call(value, method, unwrap(arguments));
  }

  /** Calls a method that returns a collection or an array. */
  public List<SparkObject> list(String method, Object... arguments) {
    Object result = call(method, arguments);
    return result == null || result == Nil$.MODULE$
        ? List.of()
        : new SparkObject(result).elements();
  }

  public List<String> strings(String method) {
    return list(method).stream().map(SparkObject::toString).toList();
  }

  public String string(String method) {
    return get(method).toString();
  }

  public boolean flag(String method) {
    return get(method).as(Boolean.class);
  }

  public long number(String method) {
    return get(method).as(Number.class).longValue();
  }

  /** Reads a field. Unlike its accessor, this leaves a lazy value unmade. */
  public Optional<SparkObject> field(String name) {
    return Optional.ofNullable(Members.read(value.getClass(), value, name)).map(SparkObject::new);
  }

  public void setField(String name, Object content) {
    Members.write(value, name, unwrap(content));
  }

  /** A copy of a case class with some parameters replaced. */
  public SparkObject copy(Map<String, Object> changes) {
    Map<String, Object> plain = new HashMap<>();
    changes.forEach((name, change) -> plain.put(name, unwrap(change)));
    return of(Members.copy(value, plain));
  }

  /** The elements of a collection or an array. */
  public List<SparkObject> elements() {
    List<SparkObject> elements = new ArrayList<>();
    if (value instanceof scala.collection.Iterable<?> iterable) {
      for (scala.collection.Iterator<?> rest = iterable.iterator(); rest.hasNext(); ) {
        elements.add(new SparkObject(rest.next()));
      }
    } else {
      Iterable<?> iterable =
          value instanceof Object[] array ? Arrays.asList(array) : (Iterable<?>) value;
      iterable.forEach(element -> elements.add(new SparkObject(element)));
    }
    return elements;
  }

  /** The entries of a Scala map with string keys. */
  public Map<String, SparkObject> entries() {
    Map<String, SparkObject> entries = new LinkedHashMap<>();
    elements().forEach(entry -> entries.put(entry.string("_1"), entry.get("_2")));
    return entries;
  }

  @Override
  public String toString() {
    return value.toString();
  }

  /** Null for null and for {@code None}. */
  private @Nullable Object call(String method, Object[] arguments) {
    Object result = Members.call(value, method, unwrap(arguments));
    return result instanceof Option<?> option ? (option.isEmpty() ? null : option.get()) : result;
  }

  private static Object[] unwrap(Object[] arguments) {
    if (arguments.length == 0) {
      return arguments;
    }
    Object[] plain = new Object[arguments.length];
    Arrays.setAll(plain, i -> unwrap(arguments[i]));
    return plain;
  }

  static Object unwrap(Object argument) {
    if (argument instanceof List<?> list) {
      return Scala.seq(list);
    }
    return argument instanceof SparkObject wrapped ? wrapped.value : argument;
  }
}
