<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.planassert</groupId>
    <artifactId>planassert-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>planassert-matrix</artifactId>
  <description>Runs the library's tests against its finished jar, on another Spark, Scala or JUnit.</description>

  <properties>
    <matrix.spark>3.5.10</matrix.spark>
    <matrix.scala>2.12</matrix.scala>
    <matrix.junit>5.8.2</matrix.junit>
    <junit.version>${matrix.junit}</junit.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${matrix.scala}</artifactId>
      <version>${matrix.spark}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.planassert</groupId>
      <artifactId>planassert</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>${h2.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>target/${matrix.spark}_${matrix.scala}-${matrix.junit}</directory>
    <testSourceDirectory>../../extension/src/test/java</testSourceDirectory>
    <testResources>
      <testResource>
        <directory>../../extension/src/test/resources</directory>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <!-- The long run and the cluster belong to the default build. -->
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <excludedGroups>fixture,slow</excludedGroups>
        </configuration>
      </plugin>
      <plugin>
        <!-- The default build has linted these sources. -->
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <failOnWarning>false</failOnWarning>
              <compilerArgs combine.self="override"/>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>formats-on-3.5</id>
      <dependencies>
        <dependency>
          <groupId>io.delta</groupId>
          <artifactId>delta-spark_2.12</artifactId>
          <version>3.3.2</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.apache.iceberg</groupId>
          <artifactId>iceberg-spark-runtime-3.5_2.12</artifactId>
          <version>${iceberg.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>build-helper-maven-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>add-test-source</goal>
                </goals>
                <configuration>
                  <sources>
                    <source>../formats/src/test/java/io/github/planassert/formats/iceberg</source>
                    <source>../formats/src/test/java/io/github/planassert/formats/delta</source>
                  </sources>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
