package io.github.planassert.internal.spark.session;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The Iceberg warehouses of classes whose tests are running. A copy of an Iceberg table still names
 * the original's files, so a test that purges or expires it would delete those.
 */
final class LentFolders {
  /** A folder stands here once for each session that has borrowed it. */
  private static final List<Path> LENT = new CopyOnWriteArrayList<>();

  private LentFolders() {}

  static void lend(Path folder) {
    LENT.add(folder);
  }

  static void giveBack(Path folder) {
    LENT.remove(folder);
  }

  static boolean hold(Path file) {
    return LENT.stream().anyMatch(file::startsWith);
  }
}
