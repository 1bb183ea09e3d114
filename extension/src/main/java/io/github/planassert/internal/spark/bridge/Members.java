package io.github.planassert.internal.spark.bridge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The reflection behind {@link SparkObject}. What Spark's own code throws passes unchanged. */
final class Members {
  private static final ClassValue<Map<String, List<Method>>> DECLARED =
      perClass(
          type -> Arrays.stream(type.getDeclaredMethods()).collect(groupingBy(Method::getName)));
  private static final ClassValue<Map<String, List<Method>>> RESOLVED =
      perClass(type -> new ConcurrentHashMap<>());
  private static final ClassValue<Set<Class<?>>> SUPERTYPES = perClass(Members::supertypes);
  private static final ClassValue<Set<String>> TYPE_NAMES =
      perClass(type -> SUPERTYPES.get(type).stream().map(Members::simpleName).collect(toSet()));

  private static final ClassValue<List<String>> COPY_PARAMETERS =
      perClass(
          type ->
              Arrays.stream(methods(type, "copy").get(0).getParameters())
                  .map(Parameter::getName)
                  .toList());

  private Members() {}

  static String simpleName(Class<?> type) {
    String name = type.getName();
    int end = name.endsWith("$") ? name.length() - 1 : name.length();
    return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$', end - 1)) + 1, end);
  }

  static Set<String> typeNames(Class<?> type) {
    return TYPE_NAMES.get(type);
  }

  /** The overloads of a method in the nearest type that declares it. */
  static List<Method> methods(Class<?> type, String name) {
    Map<String, List<Method>> resolved = RESOLVED.get(type);
    List<Method> known = resolved.get(name);
    return known != null ? known : resolved.computeIfAbsent(name, unused -> resolve(type, name));
  }

  private static List<Method> resolve(Class<?> type, String name) {
    for (Class<?> owner : SUPERTYPES.get(type)) {
      // A bridge repeats the method beside it.
      List<Method> declared =
          DECLARED.get(owner).getOrDefault(name, List.of()).stream()
              .filter(Method::trySetAccessible)
              .collect(
                  toMap(
                      method -> List.of(method.getParameterTypes()),
                      method -> method,
                      (one, other) -> one.isBridge() ? other : one))
              .values()
              .stream()
              .toList();
      if (!declared.isEmpty()) {
        return declared;
      }
    }
    return List.of();
  }

  /** Calls a method; parameters past the given ones take their Scala defaults. */
  static @Nullable Object call(Object target, String name, Object... arguments) {
    List<Method> overloads = methods(target.getClass(), name);
    // Nearly every call is a getter, and reading a plan makes tens of thousands.
    if (arguments.length == 0
        && overloads.size() == 1
        && overloads.get(0).getParameterCount() == 0) {
      return invoke(overloads.get(0), target, arguments);
    }
    Method method = choose(overloads, arguments, target.getClass(), name);
    @Nullable Object[] all = withDefaults(arguments, method, () -> target, name);
    return invoke(method, target, all);
  }

  static @Nullable Object callStatic(
      ClassLoader loader, String className, String name, Object[] arguments) {
    return reflectively(
        () -> {
          Class<?> type = Class.forName(className, true, loader);
          return choose(methods(type, name), arguments, type, name).invoke(null, arguments);
        });
  }

  /** Calls a constructor of a class that the loader has. */
  static Object construct(ClassLoader loader, String className, Object[] arguments) {
    return requireNonNull(
        reflectively(() -> construct(Class.forName(className, true, loader), arguments)));
  }

  static Object construct(Class<?> type, Object[] arguments) {
    Constructor<?> constructor = choose(List.of(type.getConstructors()), arguments, type, "<init>");
    @Nullable Object[] all =
        withDefaults(
            arguments,
            constructor,
            () -> SparkObject.module(type.getName()).value(),
            "$lessinit$greater");
    return requireNonNull(reflectively(() -> constructor.newInstance(all)));
  }

  static Object copy(Object target, Map<String, Object> changes) {
    Method copy = methods(target.getClass(), "copy").get(0);
    List<String> names = COPY_PARAMETERS.get(target.getClass());
    if (!names.containsAll(changes.keySet())) {
      throw missing(target.getClass().getName() + ".copy" + changes.keySet());
    }
    @Nullable Object[] arguments = new Object[names.size()];
    for (int i = 0; i < arguments.length; i++) {
      Object change = changes.get(names.get(i));
      arguments[i] = change != null ? change : call(target, "copy$default$" + (i + 1));
    }
    return requireNonNull(reflectively(() -> copy.invoke(target, arguments)));
  }

  static @Nullable Object read(Class<?> type, @Nullable Object target, String name) {
    return reflectively(() -> field(type, name).get(target));
  }

  static void write(Object target, String name, Object content) {
    try {
      field(target.getClass(), name).set(target, content);
    } catch (IllegalAccessException e) {
      throw translate(e);
    }
  }

  static Field field(Class<?> type, String name) {
    for (Class<?> owner : SUPERTYPES.get(type)) {
      for (Field field : owner.getDeclaredFields()) {
        if (field.getName().equals(name) && field.trySetAccessible()) {
          return field;
        }
      }
    }
    throw missing("field " + type.getName() + "." + name);
  }

  static IllegalStateException missing(String member) {
    return new IllegalStateException(
        "planassert does not fit Spark "
            + SparkVersion.text()
            + ", which has no "
            + member
            + ". It supports Spark 3.5 to 4.3.");
  }

  private static <E extends Executable> E choose(
      List<E> overloads, Object[] arguments, Class<?> type, String name) {
    E best = null;
    for (E overload : overloads) {
      if (accepts(overload, arguments)
          && (best == null || overload.getParameterCount() < best.getParameterCount())) {
        best = overload;
      }
    }
    if (best == null) {
      throw missing(type.getName() + "." + name + " for " + arguments.length + " arguments");
    }
    return best;
  }

  private static boolean accepts(Executable overload, Object[] arguments) {
    if (overload.getParameterCount() < arguments.length) {
      return false;
    }
    Class<?>[] types = overload.getParameterTypes();
    for (int i = 0; i < arguments.length; i++) {
      Class<?> boxed =
          types[i].isPrimitive() ? MethodType.methodType(types[i]).wrap().returnType() : types[i];
      if (!boxed.isInstance(arguments[i])) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable Object[] withDefaults(
      Object[] given, Executable callee, Supplier<Object> owner, String name) {
    @Nullable Object[] all = Arrays.copyOf(given, callee.getParameterCount());
    for (int i = given.length; i < all.length; i++) {
      all[i] = call(owner.get(), name + "$default$" + (i + 1));
    }
    return all;
  }

  /** Not through {@link #reflectively}, whose lambda would be made for every call into Spark. */
  private static @Nullable Object invoke(
      Method method, Object target, @Nullable Object[] arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      throw translate(e);
    }
  }

  private static LinkageError translate(ReflectiveOperationException failure) {
    if (failure instanceof InvocationTargetException thrownBySpark) {
      throw Undeclared.rethrow(requireNonNull(thrownBySpark.getCause()));
    }
    return new LinkageError("planassert cannot reach into Spark " + SparkVersion.text(), failure);
  }

  private interface Access {
    @Nullable Object perform() throws ReflectiveOperationException;
  }

  private static @Nullable Object reflectively(Access access) {
    try {
      return access.perform();
    } catch (ReflectiveOperationException e) {
      throw translate(e);
    }
  }

  /** The class, its superclasses, then its interfaces. */
  private static Set<Class<?>> supertypes(Class<?> type) {
    Set<Class<?>> all = new LinkedHashSet<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      all.add(owner);
    }
    for (Class<?> owner : List.copyOf(all)) {
      for (Class<?> trait : owner.getInterfaces()) {
        all.addAll(SUPERTYPES.get(trait));
      }
    }
    return all;
  }

  private static <T> ClassValue<T> perClass(Function<Class<?>, T> compute) {
    return new ClassValue<>() {
      @Override
      protected T computeValue(Class<?> type) {
        return compute.apply(type);
      }
    };
  }
}
