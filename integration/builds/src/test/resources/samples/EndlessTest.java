package com.example;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class EndlessTest {
  @Test
  void waits() throws Exception {
    Files.createFile(Path.of("started"));
    Thread.sleep(120_000);
  }
}
