package io.github.planassert.internal.spark.bridge;

/** Lets a checked exception pass unchanged and undeclared, as Spark's Scala code does. */
public final class Undeclared {
  /** Code that may throw anything. */
  public interface Code {
    void run() throws Throwable;
  }

  private Undeclared() {}

  public static void run(Code code) {
    try {
      code.run();
    } catch (Throwable thrown) {
      throw rethrow(thrown);
    }
  }

  @SuppressWarnings("unchecked")
  static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
