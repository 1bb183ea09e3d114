package io.github.planassert.internal.spark.eventlog;

import static java.util.Comparator.comparingLong;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.snapshot.Progress;
import io.github.planassert.plan.Size;
import java.io.BufferedInputStream;
import java.io.CharConversionException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.spark.SparkConf;

/** Finds the files of event logs, and opens them. */
final class LogFiles implements AutoCloseable {
  private static final Pattern ROLLED = Pattern.compile("events_(\\d{1,18})_(.*?)(\\.[a-z0-9]+)*");
  private static final Pattern CODEC =
      Pattern.compile("\\.(lz4|lzf|snappy|zstd|gz)(\\.inprogress|\\.compact)?$");

  private final Progress progress;
  private final List<FileSystem> archives = new ArrayList<>();
  private long bytes;
  private long bytesRead;

  LogFiles(Progress progress) {
    this.progress = progress;
  }

  /** For each file or folder, its applications; for each of those, its files in order. */
  Map<Path, List<List<Path>>> runsIn(List<Path> given) throws IOException {
    Map<Path, List<List<Path>>> found = new LinkedHashMap<>();
    for (Path path : given) {
      if (!Files.exists(path)) {
        throw new IllegalArgumentException("The event log " + path + " does not exist.");
      }
      Map<String, List<Path>> byRun = new TreeMap<>();
      for (Path file : filesIn(path)) {
        Matcher rolled = ROLLED.matcher(nameOf(file));
        byRun
            .computeIfAbsent(
                file.resolveSibling(rolled.matches() ? rolled.group(2) : nameOf(file))
                    .toUri()
                    .toString(),
                unused -> new ArrayList<>())
            .add(file);
        bytes += Files.size(file);
      }
      byRun.values().forEach(parts -> parts.sort(comparingLong(LogFiles::indexOf)));
      found.put(path, List.copyOf(byRun.values()));
    }
    return found;
  }

  InputStream open(Path file) throws IOException {
    progress.at("reading " + nameOf(file));
    InputStream counted =
        new BufferedInputStream(
            new FilterInputStream(Files.newInputStream(file)) {
              @Override
              public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                bytesRead += Math.max(0, count);
                progress.within(Size.format(bytesRead) + " of " + Size.format(bytes) + " in all");
                return count;
              }
            },
            1 << 18);
    Matcher codec = CODEC.matcher(nameOf(file));
    if (!codec.find()) {
      return counted;
    }
    try {
      return codec.group(1).equals("gz")
          ? new GZIPInputStream(counted, 1 << 16)
          : SparkObject.module("org.apache.spark.io.CompressionCodec")
              .get("createCodec", new SparkConf(false), codec.group(1))
              .get("compressedContinuousInputStream", counted)
              .as(InputStream.class);
    } catch (Exception e) {
      counted.close();
      throw new CharConversionException(e.getMessage());
    }
  }

  @Override
  public void close() throws IOException {
    for (FileSystem archive : archives) {
      archive.close();
    }
  }

  /**
   * Without checksums and Spark's marks of a run's state. The history server hands logs out as zip
   * files.
   */
  private List<Path> filesIn(Path path) throws IOException {
    List<Path> files = new ArrayList<>();
    try (Stream<Path> all = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
        if (nameOf(file).endsWith(".zip")
            && file.getFileSystem().equals(FileSystems.getDefault())) {
          files.addAll(filesInArchive(file));
        } else if (file.equals(path) || !nameOf(file).matches("\\..*|appstatus_.*")) {
          files.add(file);
        }
      }
    }
    return files;
  }

  private List<Path> filesInArchive(Path file) throws IOException {
    try {
      FileSystem archive = FileSystems.newFileSystem(file);
      archives.add(archive);
      return filesIn(archive.getPath("/"));
    } catch (ZipException noArchive) {
      return List.of(file);
    }
  }

  private static long indexOf(Path file) {
    Matcher rolled = ROLLED.matcher(nameOf(file));
    return rolled.matches() ? Long.parseLong(rolled.group(1)) : 0;
  }

  private static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }
}
