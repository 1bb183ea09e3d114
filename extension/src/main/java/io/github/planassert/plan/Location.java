package io.github.planassert.plan;

/**
 * A line of the user's code or SQL.
 *
 * @param path the file within its source or resource folder, such as {@code com/acme/Revenue.java}
 */
public record Location(String path, int line) {
  /** The file's own name. */
  public String file() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Such as {@code Revenue.java:21}. */
  @Override
  public String toString() {
    return file() + ":" + line;
  }
}
