package io.github.planassert.builds;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

final class MavenBuild extends Build {
  MavenBuild(Path folder) throws IOException {
    super(folder);
    write("pom.xml", Files.readString(RESOURCES.resolve("maven/pom.xml")));
    environment.put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
  }

  /** Adds XML at the comment of this name. */
  void insert(String place, String xml) throws IOException {
    edit("<!-- " + place + " -->", xml + "<!-- " + place + " -->");
  }

  @Override
  void guard(String packages) throws IOException {
    insert("planassert", "<guard>" + packages + "</guard>");
  }

  /** Before ours, where the order of the flags does not make the user's win. */
  @Override
  void jvmFlag(String flag) throws IOException {
    insert("surefire", "<argLine>" + flag + " @{argLine}</argLine>");
  }

  @Override
  void testDependency(String coordinates) throws IOException {
    insert(
        "dependencies",
        "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version><scope>test</scope></dependency>"
            .formatted((Object[]) coordinates.split(":")));
  }

  @Override
  void removeDependency(String artifact) throws IOException {
    remove(
        "(?s)<dependency>\\s*<groupId>[^<]*</groupId>\\s*<artifactId>"
            + artifact
            + "<.*?</dependency>");
  }

  @Override
  void removePlugin() throws IOException {
    remove("(?s)<plugin>\\s*<groupId>io.github.planassert<.*?</plugin>");
  }

  @Override
  Path script() {
    return folder.resolve("pom.xml");
  }

  @Override
  String acceptGoal() {
    return "planassert:accept";
  }

  @Override
  List<String> tool() {
    return List.of(
        "sh",
        "-c",
        "exec \"$0\" -B -nsu -Dmaven.repo.local=\"$REPOSITORY\" \"$@\"",
        Path.of(System.getProperty("maven.home"), "bin", "mvn").toString());
  }

  @Override
  String[] readLogs(String logs) {
    return new String[] {"planassert:sizes", "-Dlogs=" + logs};
  }
}
