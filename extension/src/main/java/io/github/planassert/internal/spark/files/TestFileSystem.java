package io.github.planassert.internal.spark.files;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local file system, without the {@code chmod} and {@code readlink} processes that it
 * starts.
 */
public final class TestFileSystem extends LocalFileSystem {
  public static final String KEY = "fs.file.impl";
  public static final String CONTEXT_KEY = "fs.AbstractFileSystem.file.impl";

  /** Hadoop's settings that choose it; none on a system without POSIX permissions. */
  public static Map<String, String> settings() {
    return FileSystems.getDefault().supportedFileAttributeViews().contains("posix")
        ? Map.of(KEY, TestFileSystem.class.getName(), CONTEXT_KEY, TestFileContext.class.getName())
        : Map.of();
  }

  /** Called by Hadoop. */
  public TestFileSystem() {
    super(new Raw());
  }

  /** The layer below the checksums. */
  public static class Raw extends RawLocalFileSystem {
    @Override
    public FileStatus getFileLinkStatus(org.apache.hadoop.fs.Path path) throws IOException {
      return Files.isSymbolicLink(pathToFile(path).toPath())
          ? super.getFileLinkStatus(path)
          : getFileStatus(path);
    }

    @Override
    public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission)
        throws IOException {
      Path file = pathToFile(path).toPath();
      if (permission.getStickyBit()
          || !file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        super.setPermission(path, permission);
      } else {
        Files.setPosixFilePermissions(
            file,
            PosixFilePermissions.fromString(
                permission.getUserAction().SYMBOL
                    + permission.getGroupAction().SYMBOL
                    + permission.getOtherAction().SYMBOL));
      }
    }
  }
}
