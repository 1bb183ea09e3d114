package io.github.planassert.jobs;

import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** For tests whose suites start a Spark of their own. */
@Isolated
abstract class OnOwnSpark {
  @TempDir Path folder;

  @AfterAll
  static void stopSpark() {
    Shop.stopSpark();
  }

  Guarded guarded() {
    return new Guarded(folder);
  }

  String newFolder() {
    return folder.resolve("f" + UUID.randomUUID()).toString();
  }
}
