package io.github.planassert.internal.spark.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchTest {
  @TempDir Path users;

  @Test
  void deletesOnlyInItsOwnFolderAndNeverThroughALink() throws IOException {
    Path kept = Files.writeString(users.resolve("kept.txt"), "1");
    Path own = Files.createDirectories(Scratch.newFolder("test"));
    Path link = Files.createSymbolicLink(own.resolve("link"), users);

    for (Path outside :
        List.of(users, kept, link.resolve("kept.txt"), own.resolve(".."), own.resolve("../.."))) {
      assertThatThrownBy(() -> Scratch.delete(outside)).hasMessageContaining("only its own files");
    }
    Scratch.delete(own);

    assertThat(own).doesNotExist();
    assertThat(kept).exists();
  }
}
