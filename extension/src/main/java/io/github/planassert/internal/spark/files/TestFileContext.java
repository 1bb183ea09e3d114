package io.github.planassert.internal.spark.files;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFs;
import org.apache.hadoop.fs.DelegateToFileSystem;

/** {@link TestFileSystem} for Hadoop's other API, through which Delta and streams commit. */
public final class TestFileContext extends ChecksumFs {
  /** Called by Hadoop. */
  public TestFileContext(URI uri, Configuration conf) throws IOException, URISyntaxException {
    super(new Raw(conf));
  }

  private static final class Raw extends DelegateToFileSystem {
    Raw(Configuration conf) throws IOException, URISyntaxException {
      super(URI.create("file:///"), new TestFileSystem.Raw(), conf, "file", false);
    }

    @Override
    public int getUriDefaultPort() {
      return -1;
    }

    /** The operating system decides. */
    @Override
    public boolean isValidName(String name) {
      return true;
    }
  }
}
