package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.files.FixtureFiles;
import io.github.planassert.internal.spark.files.TestFileSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local file system as one session's Iceberg catalogs see it: every path leads into that
 * session's folder. Iceberg's metadata holds absolute paths, so a copied table would otherwise
 * write to the original and purge it.
 */
public final class ConfinedFileSystem extends LocalFileSystem {
  /** The Hadoop setting that names the session's folder. */
  static final String FOLDER = "planassert.folder";

  private static final Map<String, FixtureFiles> OPEN = new ConcurrentHashMap<>();

  /** Called by Hadoop. */
  public ConfinedFileSystem() {
    super(new Raw());
  }

  static void open(FixtureFiles files) {
    OPEN.put(files.folder().toString(), files);
  }

  public static void close(FixtureFiles files) {
    OPEN.remove(files.folder().toString());
  }

  private static final class Raw extends TestFileSystem.Raw {
    @Override
    public File pathToFile(org.apache.hadoop.fs.Path path) {
      FixtureFiles files = OPEN.get(getConf().get(FOLDER, ""));
      if (files == null) {
        throw new IllegalStateException(
            "This Iceberg table ended with the test that loaded it. Read it through the running test's own SparkSession.");
      }
      Path named = super.pathToFile(path).toPath();
      // A file from elsewhere, as add_files brings in, is copied when it is first used.
      return (Files.isRegularFile(named) ? files.copy(named) : files.placeOf(named)).toFile();
    }

    /** Hadoop would climb through the parents, and so out of the folder. */
    @Override
    public boolean mkdirs(org.apache.hadoop.fs.Path path) throws IOException {
      Files.createDirectories(pathToFile(path).toPath());
      return true;
    }

    @Override
    public boolean mkdirs(org.apache.hadoop.fs.Path path, FsPermission permission)
        throws IOException {
      return mkdirs(path);
    }
  }
}
