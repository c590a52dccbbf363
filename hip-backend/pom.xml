<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jceed</groupId>
    <artifactId>jceed-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jceed-hip</artifactId>
  <description>The backend for AMD GPUs</description>

  <properties>
    <test.jit>${test.quickJit}</test.jit>
    <test.runtime>dev/jceed/testing/PlatformTest.java,dev/jceed/testing/gpu/*Test.java,**/Simulated*Test.java</test.runtime>
    <!-- How much of the conformance suite the MI250X repeats. The quick tests leave the rest to the MI300A. -->
    <test.mi250x>*</test.mi250x>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.jceed</groupId>
      <artifactId>jceed-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.jceed</groupId>
      <artifactId>jceed-bindings</artifactId>
      <version>${project.version}</version>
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
    <plugins>
      <!-- A JVM loads a vendor's library once, so each platform has an execution of its own. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <dependenciesToScan>dev.jceed:jceed-core:test-jar</dependenciesToScan>
          <includes>dev/jceed/conformance/**/*Test.java,${test.runtime}</includes>
          <groups>!real-compiler</groups>
          <systemPropertyVariables>
            <jceed.test.collection>${project.build.directory}/collected-kernels/${maven.build.timestamp}</jceed.test.collection>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <dependenciesToScan combine.self="override"/>
              <includes combine.self="override"/>
              <groups combine.self="override"/>
              <excludes>**/Simulated*Test.java,**/CollectedKernelsTest.java,**/*$*</excludes>
            </configuration>
          </execution>
          <execution>
            <id>sim-mi250x</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <forkCount>${test.forks}</forkCount>
              <includes>dev/jceed/conformance/**/${test.mi250x}Test.java,${test.runtime}</includes>
              <reportNameSuffix>sim-mi250x</reportNameSuffix>
              <systemPropertyVariables>
                <jceed.test.platform>sim-mi250x</jceed.test.platform>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>sim-mi300a</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <forkCount>${test.forks}</forkCount>
              <reportNameSuffix>sim-mi300a</reportNameSuffix>
              <systemPropertyVariables>
                <jceed.test.platform>sim-mi300a</jceed.test.platform>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>hip-over-sim-cuda-apu</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>dev/jceed/testing/PlatformTest.java,dev/jceed/testing/gpu/KernelExecutionTest.java</includes>
              <reportNameSuffix>hip-over-sim-cuda-apu</reportNameSuffix>
              <systemPropertyVariables>
                <jceed.test.platform>hip-over-sim-cuda-apu</jceed.test.platform>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>hip</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <excludes>**/Simulated*Test.java</excludes>
              <reportNameSuffix>hip</reportNameSuffix>
              <systemPropertyVariables>
                <jceed.test.platform>hip</jceed.test.platform>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>collected-kernels</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>**/CollectedKernelsTest.java</includes>
              <groups>collected-kernels</groups>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
