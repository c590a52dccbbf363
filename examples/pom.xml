<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jceed</groupId>
    <artifactId>jceed-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jceed-examples</artifactId>
  <description>Single-file programs that show the API</description>

  <dependencies>
    <dependency>
      <groupId>dev.jceed</groupId>
      <artifactId>jceed-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.jceed</groupId>
      <artifactId>jceed-cuda</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.jceed</groupId>
      <artifactId>jceed-hip</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.jceed</groupId>
      <artifactId>jceed-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <!-- The tests also run the programs from their source. -->
    <testResources>
      <testResource>
        <directory>src/main/java</directory>
        <targetPath>sources</targetPath>
      </testResource>
    </testResources>
    <plugins>
      <!-- A JVM loads a vendor's library once, so each platform has an execution of its own. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>sim-cuda</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>sim-cuda</reportNameSuffix>
              <systemPropertyVariables>
                <jceed.test.platform>sim-cuda</jceed.test.platform>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>cuda</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>cuda</reportNameSuffix>
              <systemPropertyVariables>
                <jceed.test.platform>cuda</jceed.test.platform>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>hip</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>hip</reportNameSuffix>
              <systemPropertyVariables>
                <jceed.test.platform>hip</jceed.test.platform>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
