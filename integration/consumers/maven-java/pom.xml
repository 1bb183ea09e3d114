<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>maven-java</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <version>3.5.10</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.planassert</groupId>
      <artifactId>planassert</artifactId>
      <version>0.1.0-SNAPSHOT</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.6</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>fast</id>
      <!-- An archive needs all jars before any folder, so this profile sets the class path itself. -->
      <dependencies>
        <dependency>
          <groupId>org.apache.maven.surefire</groupId>
          <artifactId>surefire-junit-platform</artifactId>
          <version>3.5.6</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.apache.maven.surefire</groupId>
          <artifactId>surefire-booter</artifactId>
          <version>3.5.6</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.junit.platform</groupId>
          <artifactId>junit-platform-launcher</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <version>3.1.0</version>
            <executions>
              <execution>
                <phase>process-test-classes</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target xmlns:if="ant:if">
                    <property name="dir" location="${project.build.directory}/fast"/>
                    <restrict id="jars"><path refid="maven.test.classpath"/><type type="file"/></restrict>
                    <restrict id="dirs"><path refid="maven.test.classpath"/><type type="dir"/></restrict>
                    <pathconvert property="jars.path" dirsep="/" refid="jars"/>
                    <pathconvert property="dirs.path" dirsep="/" refid="dirs"/>
                    <echo file="${dir}/key" message="${java.vm.version} ${jars.path}"/>
                    <checksum file="${dir}/key" property="key"/>
                    <pathconvert property="base" dirsep="/"><path location="${dir}/${key}"/></pathconvert>
                    <condition property="stale">
                      <and>
                        <available file="${base}.list"/>
                        <not>
                          <uptodate targetfile="${base}.jsa"><srcresources><resources refid="jars"/></srcresources></uptodate>
                        </not>
                      </and>
                    </condition>
                    <exec if:set="stale" executable="${java.home}/bin/java" output="${dir}/dump.log">
                      <arg value="-Xshare:dump"/>
                      <arg value="-XX:SharedClassListFile=${base}.list"/>
                      <arg value="-XX:SharedArchiveFile=${base}.jsa"/>
                      <arg value="-cp"/>
                      <arg value="${jars.path}"/>
                    </exec>
                    <condition property="use" value="SharedArchiveFile=${base}.jsa" else="DumpLoadedClassList=${base}.list">
                      <available file="${base}.jsa"/>
                    </condition>
                    <echo file="${dir}/args">
                      -cp "${jars.path}${path.separator}${dirs.path}" "-XX:${use}"
                      -XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=0.2 -XX:ReservedCodeCacheSize=256m
                      -XX:+UseParallelGC -XX:MetaspaceSize=256m
                      -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0
                      --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
                      --add-opens=java.base/java.nio=ALL-UNNAMED
                      --add-opens=java.base/java.util=ALL-UNNAMED
                      --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
                      --add-opens=java.base/sun.util.calendar=ALL-UNNAMED
                    </echo>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <useManifestOnlyJar>false</useManifestOnlyJar>
              <argLine>"@${project.build.directory}/fast/args"</argLine>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
