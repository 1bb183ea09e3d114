package io.github.planassert.internal.spark.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local file system, without the {@code chmod} process that it starts for every file, and
 * without deleting the files of {@link LentFolders}.
 */
public final class TestFileSystem extends LocalFileSystem {
  /** Called by Hadoop. */
  public TestFileSystem() {
    super(
        new RawLocalFileSystem() {
          @Override
          public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission)
              throws IOException {
            if (permission.getStickyBit()) {
              super.setPermission(path, permission);
            } else {
              Files.setPosixFilePermissions(
                  pathToFile(path).toPath(),
                  PosixFilePermissions.fromString(
                      permission.getUserAction().SYMBOL
                          + permission.getGroupAction().SYMBOL
                          + permission.getOtherAction().SYMBOL));
            }
          }
        });
  }

  /** Iceberg deletes file by file. An overwrite, which must take effect, deletes recursively. */
  @Override
  public boolean delete(org.apache.hadoop.fs.Path path, boolean recursive) throws IOException {
    return (!recursive && LentFolders.hold(pathToFile(path).toPath()))
        || super.delete(path, recursive);
  }
}
